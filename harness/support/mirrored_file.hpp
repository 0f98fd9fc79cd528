#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/support/descriptor.hpp"

namespace polybench {

/// A file that changes often and a little at a time, and is whole whenever the process is killed or
/// the disk fills up. Changes go to a hidden twin, which then trades places with the file, so each
/// costs its own length and not the file's.
class MirroredFile {
 public:
  /// Leaves the file as it is until `publish`. Throws if another process is writing it this way.
  explicit MirroredFile(const std::filesystem::path& file);
  MirroredFile(const MirroredFile&) = delete;
  ~MirroredFile();

  const std::string& text() const { return text_; }
  void assign(std::string text);
  /// Overwrites, and may go past the end.
  void write(std::size_t offset, std::string_view bytes);

  /// Puts all changes on disk in one step.
  void publish();

 private:
  struct Range {
    std::size_t offset, length;
  };

  Descriptor open_locked(const std::filesystem::path& file, int flags) const;
  void update_twin();

  std::string name_, text_;
  std::filesystem::path file_, twin_file_;
  Descriptor shown_, twin_;
  bool was_published_ = false;
  /// What both files lack, and what only the twin lacks.
  std::vector<Range> unpublished_, twin_lacks_;
};

}  // namespace polybench
