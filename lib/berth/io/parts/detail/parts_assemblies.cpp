#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include <fmt/core.h>

#include <berth/io/parts/detail/parts_assemblies.hpp>
#include <berth/io/parts/detail/parts_header.hpp>
#include <berth/support/detail/limits.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

/// A sheet saves its numbers as it shows them, which may be to three digits.
bool adds_up(double stated, double sum) { return sum > 0 && std::abs(stated - sum) <= 0.005 * sum; }

bool is_word_for_total(std::string_view word) {
  return word == "total" || word == "totals" || word == "subtotal" || word == "sum";
}

class Assembler {
 public:
  Assembler(std::vector<PartsRow> rows, const std::string& file, std::vector<Warning>& warnings)
      : rows_(std::move(rows)), file_(file), warnings_(warnings) {}

  std::vector<ListedPart> assemble() {
    link_parents();
    drop_totals();
    settle_assemblies();
    std::vector<std::size_t> new_index(rows_.size());
    std::vector<ListedPart> parts;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      new_index[i] = parts.size();
      if (!dropped_[i]) parts.push_back(std::move(rows_[i].part));
    }
    for (ListedPart& part : parts) {
      if (part.parent) part.parent = new_index[*part.parent];
    }
    return parts;
  }

 private:
  [[nodiscard]] Warning about(const PartsRow& row, const std::string& reason) const {
    const std::string name = row.part.name.empty() ? "a row with no name" : in_quotes(row.part.name);
    return {file_, fmt::format("line {}", row.part.line), name + " " + reason};
  }

  [[noreturn]] void refuse(const PartsRow& row, const std::string& reason) const {
    const Warning message = about(row, reason);
    throw Error::input(message.file, message.place, message.reason);
  }

  void link_parents() {
    std::unordered_map<std::string, std::size_t> by_name;
    std::unordered_set<std::string> repeated;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const std::string key = lower_case(rows_[i].part.name);
      if (!by_name.emplace(key, i).second) repeated.insert(key);
    }
    const std::size_t listed = rows_.size();
    std::vector<Warning> unlisted;
    bool some_have_rows = false;
    for (std::size_t i = 0; i < listed; ++i) {
      const std::string name = rows_[i].parent_name, key = lower_case(name);
      if (name.empty()) continue;
      // A part may bear the name of its group, as a harness does in the group "Harness".
      if (key == lower_case(rows_[i].part.name) && !repeated.contains(key)) continue;
      if (repeated.contains(key)) refuse(rows_[i], "has the parent " + in_quotes(name) + ", which names several rows");
      const auto [parent, is_new] = by_name.emplace(key, rows_.size());
      if (is_new) rows_.emplace_back().part.name = name;
      if (is_new) unlisted.push_back(about(rows_[i], "has the parent " + in_quotes(name) + ", which has no row"));
      some_have_rows = some_have_rows || parent->second < listed;
      rows_[i].part.parent = parent->second;
    }
    // Where other assemblies have rows, the name may be misspelt, and the row that was meant may hold a subtotal.
    if (some_have_rows) warnings_.insert(warnings_.end(), unlisted.begin(), unlisted.end());
    dropped_.assign(rows_.size(), false);
    is_assembly_.assign(rows_.size(), false);
    for (const PartsRow& row : rows_) {
      if (row.part.parent) is_assembly_[*row.part.parent] = true;
    }
  }

  /// `above` holds the sums that the row could be the total of.
  [[nodiscard]] bool is_total(const PartsRow& row, std::initializer_list<double> above) const {
    const std::vector<std::string> words = plain_words(row.part.name);
    const bool says_so = std::any_of(words.begin(), words.end(), is_word_for_total);
    if (!says_so && row.has_center && !row.part.name.empty()) return false;
    const double mass = row.part.properties.mass;
    if (std::any_of(above.begin(), above.end(), [&](double sum) { return adds_up(mass, sum); })) return true;
    if (says_so && (words.size() == 1 || is_word_for_total(words.back()) || words[1] == "mass")) {
      refuse(row, fmt::format("looks like a total, but its {:.6g} kg is not the {:.6g} kg of the parts above it; "
                              "correct the row or remove it",
                              mass, *above.begin()));
    }
    return false;
  }

  void drop_totals() {
    double all = 0, since_total = 0;
    std::size_t counted = 0;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const PartsRow& row = rows_[i];
      const double mass = row.part.properties.mass;
      if (is_assembly_[i]) continue;
      if (row.is_remark || (row.has_mass && is_total(row, {all, since_total}))) {
        warnings_.push_back(about(row, row.is_remark ? "has no numbers, and is left out"
                                                     : "is the total of the rows above it, and is not added again"));
        dropped_[i] = true;
        if (!row.is_remark) since_total = 0;
        continue;
      }
      check_part(row);
      if (i + 1 == rows_.size() && counted > 1 && adds_up(mass, all)) {
        warnings_.push_back(about(row,
                                  "weighs as much as all the rows above it, and is counted as a part; if it is "
                                  "their total, name it 'total'"));
      }
      all += mass;
      since_total += mass;
      ++counted;
    }
  }

  void check_part(const PartsRow& row) const {
    if (row.part.name.empty()) refuse(row, "must have one, unless it is the total of the rows above it");
    if (!row.has_mass) refuse(row, "has no mass; write 0 if it has none");
    if (!row.has_center && row.part.properties.mass > 0) refuse(row, "has a mass, so it needs its x, y and z");
  }

  [[nodiscard]] std::size_t depth_of(const PartsRow& row) const {
    std::size_t depth = 0;
    for (auto above = row.part.parent; above; above = rows_[*above].part.parent) {
      if (++depth > limits::assembly_depth) {
        refuse(row, fmt::format("has parents that form a loop, or are over {} deep", limits::assembly_depth));
      }
    }
    return depth;
  }

  /// An assembly's row may hold nothing, the sum of its parts, or the mass of a part that carries the others.
  void settle_assemblies() {
    std::vector<std::pair<std::size_t, std::size_t>> by_depth;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (!dropped_[i]) by_depth.emplace_back(limits::assembly_depth - depth_of(rows_[i]), i);
    }
    std::sort(by_depth.begin(), by_depth.end());
    std::vector<double> below(rows_.size());
    for (const auto& [height, i] : by_depth) {
      ListedPart& part = rows_[i].part;
      if (is_assembly_[i] && adds_up(part.properties.mass, below[i])) {
        warnings_.push_back(about(rows_[i], "weighs what its parts do, so its row is taken as their subtotal"));
        static_cast<UncertainPart&>(part) = {};
      } else if (is_assembly_[i] && part.properties.mass > 0) {
        check_part(rows_[i]);
        warnings_.push_back(about(
            rows_[i], fmt::format("has {:.6g} kg of its own, which is added to the {:.6g} kg of its parts; if that is "
                                  "meant as their subtotal, leave it empty",
                                  part.properties.mass, below[i])));
      }
      if (part.parent) below[*part.parent] += below[i] + part.properties.mass;
    }
  }

  std::vector<PartsRow> rows_;
  const std::string& file_;
  std::vector<Warning>& warnings_;
  std::vector<bool> dropped_, is_assembly_;
};

}  // namespace

std::vector<ListedPart> assemble(std::vector<PartsRow> rows, const std::string& file, std::vector<Warning>& warnings) {
  return Assembler(std::move(rows), file, warnings).assemble();
}

}  // namespace berth::detail
