// Where tests find files and put their own.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace berth::test {

/// A path in the checkout.
[[nodiscard]] std::filesystem::path source_path(std::string_view relative);

/// A path among other people's files, which are not part of the project. If that folder is absent it says that the
/// test skips, and gives nothing.
[[nodiscard]] std::optional<std::filesystem::path> shared_path(std::string_view relative);

[[nodiscard]] std::string contents_of(const std::filesystem::path& path);

/// A new, empty folder that goes when this does.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Writes a file in the folder, and gives its path.
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace berth::test
