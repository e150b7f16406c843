// The one error that everything above the core throws.
#pragma once

#include <stdexcept>
#include <string>

namespace berth {

/// Says where and why: what() is "file: place: reason", less any part that is empty.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    input,  ///< Bad input or usage. The program exits with 2.
    run,    ///< A run that began and could not go on, or results that could not be written. It exits with 3.
  };

  /// `place` is a JSON Pointer or "line 12". `reason` gives the value and the rule that it breaks.
  Error(Kind kind, std::string file, std::string place, std::string reason);

  [[nodiscard]] static Error input(std::string file, std::string place, std::string reason);
  [[nodiscard]] static Error run(std::string reason);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] const std::string& place() const { return place_; }
  [[nodiscard]] const std::string& reason() const { return reason_; }

  /// The same error, in `file` if it names none yet.
  [[nodiscard]] Error in_file(const std::string& file) const;

 private:
  Kind kind_;
  std::string file_, place_, reason_;
};

/// Something that the user should know, but that does not stop the work.
struct Warning {
  std::string file, place, reason;

  /// In the same form as Error::what().
  [[nodiscard]] std::string text() const;
};

}  // namespace berth
