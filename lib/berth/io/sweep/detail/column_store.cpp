#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <unistd.h>

#include <berth/io/sweep/detail/column_store.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {
namespace {

/// Calls pread() or pwrite() until all is moved.
template <class Move, class Byte>
void move_bytes(Move move, int descriptor, Byte* bytes, std::size_t size, std::uint64_t offset,
                const std::filesystem::path& folder) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t moved =
        descriptor < 0 ? -1 : move(descriptor, bytes + done, size - done, static_cast<off_t>(offset + done));
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) {
      throw Error(Error::Kind::run, folder.string(), "",
                  std::string("cannot keep a working file here: ") + std::strerror(moved == 0 ? EIO : errno));
    }
    done += static_cast<std::size_t>(moved);
  }
}

}  // namespace

ColumnStore::ColumnStore(std::size_t columns, std::filesystem::path folder)
    : columns_(columns),
      page_rows_(std::max<std::size_t>((1 << 16) / std::max<std::size_t>(columns, 1), 16)),
      folder_(std::move(folder)),
      page_(columns * page_rows_) {}

ColumnStore::~ColumnStore() {
  if (descriptor_ >= 0) close(descriptor_);
}

void ColumnStore::add_row(const std::vector<double>& row) {
  for (std::size_t column = 0; column < columns_; ++column)
    page_[column * page_rows_ + rows_ % page_rows_] = row[column];
  if (++rows_ % page_rows_ == 0) put_away_page();
}

void ColumnStore::put_away_page() {
  if (folder_.empty()) return full_pages_.push_back(page_);
  if (descriptor_ < 0) {
    std::string name = (folder_ / ".berth-XXXXXX").string();
    descriptor_ = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ >= 0) unlink(name.c_str());
  }
  const std::size_t size = page_.size() * sizeof(double);
  move_bytes(pwrite, descriptor_, reinterpret_cast<const char*>(page_.data()), size, (rows_ / page_rows_ - 1) * size,
             folder_);
}

void ColumnStore::read_column(std::size_t column, std::vector<double>& values) const {
  values.resize(rows_);
  const std::size_t start = column * page_rows_, pages = rows_ / page_rows_;
  for (std::size_t page = 0; page < pages; ++page) {
    double* to = values.data() + page * page_rows_;
    if (folder_.empty()) {
      std::copy_n(full_pages_[page].data() + start, page_rows_, to);
    } else {
      move_bytes(pread, descriptor_, reinterpret_cast<char*>(to), page_rows_ * sizeof(double),
                 (page * page_.size() + start) * sizeof(double), folder_);
    }
  }
  std::copy_n(page_.data() + start, rows_ % page_rows_, values.data() + pages * page_rows_);
}

}  // namespace berth::detail
