// Turns a simulation's state into bytes and back, through one list of its members.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <berth/core/frame_state.hpp>
#include <berth/core/mass_properties.hpp>

namespace berth::detail {

/// `archive(a, b, c)` writes the values, or reads them back in the same order. Every number takes eight bytes, least
/// significant first. A type of our own joins in with a member `archive(Archive&)` or a function
/// `archive_members(Archive&, T&)`. Reading throws an input error if the bytes run out or a value is out of range.
class Archive {
 public:
  /// For writing.
  Archive() = default;
  explicit Archive(std::string_view bytes) : unread_(bytes), reading_(true) {}

  template <class... T>
  void operator()(T&... values) {
    (item(values), ...);
  }

  [[nodiscard]] bool reading() const { return reading_; }
  [[nodiscard]] const std::string& written() const { return written_; }
  /// Refuses what was read unless it is sound.
  static void require(bool sound);
  void require_end() const { require(unread_.empty()); }

 private:
  void word(std::uint64_t& value);
  /// The number of things that follow, each of which takes at least a byte.
  [[nodiscard]] std::size_t count(std::size_t present);

  void item(double& value);
  void item(std::string& text);
  void item(Rotationd& rotation);
  void item(Posed& pose) { (*this)(pose.position, pose.orientation); }
  void item(FrameStated& state) { (*this)(state.position, state.velocity, state.attitude, state.rate); }
  void item(Wrenchd& wrench) { (*this)(wrench.force, wrench.torque); }
  void item(MassPropertiesd& properties) { (*this)(properties.mass, properties.center, properties.inertia); }

  /// A matrix keeps its size.
  template <int Rows, int Cols>
  void item(Eigen::Matrix<double, Rows, Cols>& matrix) {
    for (Eigen::Index i = 0; i < matrix.size(); ++i) item(matrix(i));
  }

  template <class T>
  void item(std::optional<T>& value) {
    bool present = value.has_value();
    item(present);
    if (reading_) value.reset();
    if (reading_ && present) value.emplace();
    if (present) item(*value);
  }

  template <class T>
  void item(std::vector<T>& values) {
    const std::size_t size = count(values.size());
    if (reading_) values.clear();
    for (std::size_t i = 0; i < size; ++i) item(reading_ ? values.emplace_back() : values[i]);
  }

  template <class T>
  void item(T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      auto bits = static_cast<std::uint64_t>(value);
      word(bits);
      value = static_cast<T>(bits);
      require(static_cast<std::uint64_t>(value) == bits);
    } else if constexpr (requires { value.archive(*this); }) {
      value.archive(*this);
    } else {
      archive_members(*this, value);
    }
  }

  std::string written_;
  std::string_view unread_;
  bool reading_ = false;
};

/// How an Archive is stored: a mark that names the format, its version, the values, and a checksum. Any change to what
/// is archived needs a new version, and code that still reads the old ones.
struct StoredFormat {
  std::string_view mark;
  std::uint64_t version = 1;

  [[nodiscard]] std::string seal(const Archive& values) const;
  /// The bytes must outlive the Archive. Refuses damage and a later version.
  [[nodiscard]] Archive open(std::string_view bytes) const;
};

}  // namespace berth::detail
