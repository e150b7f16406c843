#include <algorithm>

#include <berth/io/text/detail/read_context.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {

std::filesystem::path ReadContext::input_file(const JsonNode& name) {
  std::string text = name.text();
  std::replace(text.begin(), text.end(), '\\', '/');  // As typed on Windows.
  std::filesystem::path path = folder / text;
  std::error_code unreachable;
  if (text.find('\0') != std::string::npos || !std::filesystem::is_regular_file(path, unreachable)) {
    name.refuse("must name a file, relative to the file that names it, but there is none at " +
                in_quotes(path.string()));
  }
  inputs.push_back(path);
  return path;
}

}  // namespace berth::detail
