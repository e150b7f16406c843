// What every reader of a scenario's sections needs: where its files are, and where warnings go.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <typeinfo>
#include <vector>

#include <berth/io/text/detail/json_node.hpp>

namespace berth::detail {

/// What has been made from files, so that the runs of a sweep read each file once. Threads may share it.
class FileCache {
 public:
  /// The result of `make()`, which is called once for each type and key. The key must hold the file's path, and
  /// whatever else the result depends on.
  template <class T>
  [[nodiscard]] std::shared_ptr<const T> get(const std::string& key, const std::function<T()>& make) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<const void>& entry = entries_[typeid(T).name() + (" " + key)];
    if (!entry) entry = std::make_shared<const T>(make());
    return std::static_pointer_cast<const T>(entry);
  }

 private:
  std::recursive_mutex mutex_;
  std::map<std::string, std::shared_ptr<const void>> entries_;
};

struct ReadContext {
  std::filesystem::path folder;  ///< File names are relative to it.
  FileCache& cache;
  std::vector<Warning> warnings;
  std::vector<std::filesystem::path> inputs;  ///< Every file that the results depend on.

  /// The file that a node names, which must exist. It is added to `inputs`.
  [[nodiscard]] std::filesystem::path input_file(const JsonNode& name);
};

}  // namespace berth::detail
