#include "harness/support/mirrored_file.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cstdio>

#include "harness/support/files.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {

MirroredFile::MirroredFile(const std::filesystem::path& file)
    : name_(file),
      file_(std::filesystem::weakly_canonical(file)),
      twin_file_(file_.parent_path() / ("." + file_.filename().string() + ".part")) {
  if (std::filesystem::exists(file_)) shown_ = open_locked(file_, 0);
  twin_ = open_locked(twin_file_, O_CREAT);
}

MirroredFile::~MirroredFile() { unlink(twin_file_.c_str()); }

Descriptor MirroredFile::open_locked(const std::filesystem::path& file, int flags) const {
  Descriptor descriptor(or_throw(open(file.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666),
                                 ("cannot write " + name_).c_str()));
  if (flock(descriptor.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw UsageError("another run is writing '" + name_ + "'");
  return descriptor;
}

void MirroredFile::assign(std::string text) {
  text_ = std::move(text);
  unpublished_ = {{0, text_.size()}};
  twin_lacks_.clear();
}

void MirroredFile::write(std::size_t offset, std::string_view bytes) {
  text_.replace(offset, bytes.size(), bytes);
  unpublished_.push_back({offset, bytes.size()});
}

void MirroredFile::update_twin() {
  twin_lacks_.insert(twin_lacks_.end(), unpublished_.begin(), unpublished_.end());
  for (const Range& range : twin_lacks_) {
    or_throw(lseek(twin_.number(), static_cast<off_t>(range.offset), SEEK_SET), "lseek");
    write_all(twin_.number(), std::string_view(text_).substr(range.offset, range.length));
  }
  or_throw(ftruncate(twin_.number(), std::ssize(text_)), "ftruncate");
  or_throw(fdatasync(twin_.number()), "fdatasync");
}

void MirroredFile::publish() {
  if (unpublished_.empty()) return;
  if (twin_.number() < 0) twin_ = open_locked(twin_file_, O_CREAT);
  try {
    update_twin();
    if (was_published_ &&
        renameat2(AT_FDCWD, twin_file_.c_str(), AT_FDCWD, file_.c_str(), RENAME_EXCHANGE) == 0) {
      std::swap(shown_, twin_);
      twin_lacks_ = unpublished_;
    } else {
      // The first time, and always on NFS, which cannot exchange files.
      or_throw(rename(twin_file_.c_str(), file_.c_str()), "rename");
      shown_ = std::exchange(twin_, Descriptor());
      twin_lacks_ = {{0, text_.size()}};
    }
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot write " + name_);
  }
  was_published_ = true;
  unpublished_.clear();
}

}  // namespace polybench
