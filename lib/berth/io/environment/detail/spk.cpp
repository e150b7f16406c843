#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <functional>
#include <optional>

#include <fmt/core.h>

#include <berth/io/environment/detail/spk.hpp>
#include <berth/support/detail/limits.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {
namespace {

constexpr std::uint64_t daf_record_bytes = 1024, daf_word_bytes = 8;
constexpr std::array<int, 6> wanted_targets{3, 4, 10, 301, 399, 499};
constexpr double spk_day = 86400, spk_century = 36525 * spk_day;

struct SpkSummary {
  double start, stop;
  std::int32_t target, center, frame, type, first_word, last_word;
};

class SpkReader {
 public:
  /// Fills a buffer from an offset, both of which are inside the file.
  using Source = std::function<void(std::uint64_t offset, char* buffer, std::size_t size)>;

  SpkReader(Source source, std::uint64_t size, std::string file, std::optional<double> epoch)
      : source_(std::move(source)), size_(size), file_(std::move(file)), epoch_(epoch) {}

  Ephemeris read() {
    read_file_record();
    Ephemeris ephemeris{.name = file_};
    double record = value_at<std::int32_t>(76);
    for (std::uint64_t visited = 0; record != 0; ++visited) {
      if (!is_count(record, 2, 1e9) || visited > size_ / daf_record_bytes) refuse("the list of segments is damaged");
      const std::uint64_t start = (static_cast<std::uint64_t>(record) - 1) * daf_record_bytes;
      const double count = value_at<double>(start + 16);
      if (!is_count(count, 0, 25)) refuse("the list of segments is damaged");
      for (std::uint64_t i = 0; i < static_cast<std::uint64_t>(count); ++i)
        add_segment(ephemeris, summary_at(start + 24 + 40 * i));
      record = value_at<double>(start);
    }
    return ephemeris;
  }

 private:
  [[noreturn]] void refuse(const std::string& reason) const { throw Error::input(file_, "", reason); }

  static bool is_count(double value, double least, double most) {
    return value >= least && value <= most && value == std::floor(value);
  }

  void require_bytes(std::uint64_t end) const {
    if (end > size_)
      refuse(fmt::format("the file is cut off: it has {} bytes, and its contents need at least {}", size_, end));
  }

  [[nodiscard]] std::string bytes_at(std::uint64_t offset, std::uint64_t count) const {
    require_bytes(offset + count);
    std::string bytes(count, '\0');
    source_(offset, bytes.data(), bytes.size());
    return bytes;
  }

  template <class T>
  [[nodiscard]] T decoded(const char* bytes) const {
    std::array<char, sizeof(T)> copy{};
    std::memcpy(copy.data(), bytes, sizeof(T));
    if (is_swapped_) std::reverse(copy.begin(), copy.end());
    return std::bit_cast<T>(copy);
  }

  template <class T>
  [[nodiscard]] T value_at(std::uint64_t offset) const {
    return decoded<T>(bytes_at(offset, sizeof(T)).data());
  }

  void read_file_record() {
    const std::string mark = bytes_at(0, std::min<std::uint64_t>(size_, 8));
    if (mark != "DAF/SPK " && mark != "NAIF/DAF")
      refuse("the file does not start with 'DAF/SPK', so it is not a binary SPK ephemeris");
    // Old files do not name their byte order, but every SPK summary has two doubles and six integers.
    is_swapped_ = value_at<std::int32_t>(8) != 2;
    if (value_at<std::int32_t>(8) != 2 || value_at<std::int32_t>(12) != 6)
      refuse("the file's summaries are not those of an SPK ephemeris");
    if (bytes_at(88, 3) == "VAX") refuse("the file's numbers are in a VAX format; convert it with NAIF's tools");
    // NAIF puts these bytes in the first record to show whether line endings were changed.
    constexpr std::string_view probe("FTPSTR:\r:\n:\r\n:\r\0:\x81:\x10\xce:", 22);
    const std::string first = bytes_at(0, daf_record_bytes);
    if (first.find("FTPSTR") != std::string::npos && first.find(probe) == std::string::npos) {
      refuse("the file was damaged by being copied as text; copy it again as binary");
    }
  }

  [[nodiscard]] SpkSummary summary_at(std::uint64_t offset) const {
    const auto integer = [&](std::uint64_t i) { return value_at<std::int32_t>(offset + 16 + 4 * i); };
    return {value_at<double>(offset),
            value_at<double>(offset + 8),
            integer(0),
            integer(1),
            integer(2),
            integer(3),
            integer(4),
            integer(5)};
  }

  void add_segment(Ephemeris& ephemeris, const SpkSummary& summary) {
    const std::string name = fmt::format("the segment of body {}", summary.target);
    if (summary.first_word < 1 || summary.last_word < summary.first_word) refuse(name + " is damaged");
    const std::uint64_t end = static_cast<std::uint64_t>(summary.last_word) * daf_word_bytes;
    require_bytes(end);
    if (std::find(wanted_targets.begin(), wanted_targets.end(), summary.target) == wanted_targets.end()) return;
    if (summary.type != 2 && summary.type != 3)
      refuse(fmt::format("{} has type {}; types 2 and 3 can be read", name, summary.type));
    if (summary.frame != 1)
      refuse(fmt::format("{} is in frame {}, and must be in frame 1, J2000", name, summary.frame));

    // A segment ends with the start and the span of its records, their size and their number.
    const double words = 1.0 + summary.last_word - summary.first_word, series = summary.type == 2 ? 3 : 6;
    if (words < 4) refuse(name + " is damaged");
    Ephemeris::Segment segment{summary.target,
                               summary.center,
                               summary.start,
                               summary.stop,
                               value_at<double>(end - 32),
                               value_at<double>(end - 24)};
    const double size = value_at<double>(end - 16), count = value_at<double>(end - 8), terms = (size - 2) / series;
    const double slack = 1e-6 * segment.record_span;
    if (!is_count(terms, 1, 1000) || !is_count(count, 1, 1e9) || count * size + 4 != words ||
        !(segment.record_span > 0 && segment.record_span < 1e15) ||
        !(summary.start >= segment.first_record - slack && summary.start <= summary.stop &&
          summary.stop <= segment.first_record + count * segment.record_span + slack &&
          std::abs(segment.first_record) < 1e15)) {
      refuse(name + " is damaged");
    }
    segment.terms = static_cast<std::size_t>(terms);
    if (epoch_ && segment.stop - segment.start > spk_century) {
      // For an epoch outside the segment this keeps the nearest century, so that the refusal can say where cover ends.
      segment.start = std::clamp(*epoch_ - spk_day, segment.start, segment.stop - spk_century);
      segment.stop = std::min(segment.stop, segment.start + spk_century);
    }
    read_records(segment, static_cast<std::uint64_t>(summary.first_word - 1) * daf_word_bytes,
                 static_cast<std::uint64_t>(size), count);
    ephemeris.segments.push_back(std::move(segment));
  }

  /// A record is its middle, its half span and its series in km. Type 3 adds series of velocity, which are not needed.
  void read_records(Ephemeris::Segment& segment, std::uint64_t offset, std::uint64_t size, double count) {
    const auto record_at = [&](double time) {
      return static_cast<std::uint64_t>(
          std::clamp(std::floor((time - segment.first_record) / segment.record_span), 0.0, count - 1));
    };
    const std::uint64_t first = record_at(segment.start), last = record_at(segment.stop),
                        stride = size * daf_word_bytes;
    bytes_read_ += (last - first + 1) * stride;
    if (bytes_read_ > std::min<std::uint64_t>(size_, limits::data_file_bytes))
      refuse("the file's segments overlap, or are too large to hold");
    for (std::uint64_t i = first; i <= last; ++i) {
      const std::string record = bytes_at(offset + i * stride, stride);
      const auto word = [&](std::size_t at) { return decoded<double>(record.data() + at * daf_word_bytes); };
      const double middle = segment.first_record + (static_cast<double>(i) + 0.5) * segment.record_span;
      bool is_sound =
          std::abs(word(0) - middle) + std::abs(2 * word(1) - segment.record_span) < 1e-6 * segment.record_span;
      for (std::size_t k = 0; k < 3 * segment.terms; ++k) {
        segment.coefficients.push_back(1000 * word(2 + k));
        is_sound = is_sound && std::abs(segment.coefficients.back()) < 1e15;  // 7000 au.
      }
      if (!is_sound) refuse(fmt::format("record {} of the segment of body {} is damaged", i + 1, segment.target));
    }
    segment.first_record += static_cast<double>(first) * segment.record_span;
  }

  Source source_;
  std::uint64_t size_, bytes_read_ = 0;
  std::string file_;
  std::optional<double> epoch_;
  bool is_swapped_ = false;
};

}  // namespace

Ephemeris parse_spk(std::string_view bytes, const std::string& file) {
  const auto copy = [&](std::uint64_t offset, char* buffer, std::size_t size) { bytes.copy(buffer, size, offset); };
  return SpkReader(copy, bytes.size(), file, std::nullopt).read();
}

Ephemeris read_spk(const std::filesystem::path& path, double epoch) {
  std::ifstream stream(path, std::ios::binary | std::ios::ate);
  const auto check = [&] {
    if (!stream) throw Error::input(path.string(), "", "cannot read the file");
  };
  check();
  const auto size = static_cast<std::uint64_t>(stream.tellg());
  std::uint64_t position = size;
  const auto fetch = [&](std::uint64_t offset, char* buffer, std::size_t count) {
    if (offset != position) stream.seekg(static_cast<std::streamoff>(offset));  // A seek empties the stream's buffer.
    stream.read(buffer, static_cast<std::streamsize>(count));
    position = offset + count;
    check();
  };
  return SpkReader(fetch, size, path.string(), epoch).read();
}

}  // namespace berth::detail
