// The file from which an unfinished run goes on.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace berth::detail {

inline constexpr std::string_view checkpoint_name = "checkpoint";

/// A file that a run's results depend on.
struct InputFile {
  std::string path;  ///< Absolute.
  std::string hash;  ///< As file_hash() gives it.
};

/// All that `berth run` was asked to do.
struct RunRequest {
  std::string scenario;
  std::vector<std::string> overrides;
  std::vector<std::string> extras;  ///< Further things to write, by name.
  std::optional<double> checkpoint_every;
};

struct Checkpoint {
  std::string berth_version;
  RunRequest request;
  std::vector<InputFile> inputs;  ///< The scenario first.
  std::string snapshot;           ///< Empty if the run is to go from its start.
  std::vector<std::uint64_t> file_sizes;
};

/// A line that names the format and its version, the values as an Archive, and a checksum of all that.
[[nodiscard]] std::string checkpoint_bytes(Checkpoint checkpoint);

/// Refuses damaged bytes and a later format, naming `file`.
[[nodiscard]] Checkpoint parse_checkpoint(std::string_view bytes, const std::string& file);

/// The scenario and the files that it names, as they are now.
[[nodiscard]] std::vector<InputFile> hash_inputs(const std::filesystem::path& scenario,
                                                 const std::vector<std::filesystem::path>& others);

/// Refuses an input that has changed, naming it.
void require_same_inputs(const std::vector<InputFile>& then, const std::vector<InputFile>& now);

}  // namespace berth::detail
