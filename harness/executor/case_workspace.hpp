#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "harness/api/context.hpp"
#include "harness/executor/guarded_memory.hpp"
#include "harness/protocol/messages.hpp"

namespace polybench {

/// What a variant has set up for one case through its context.
class CaseWorkspace final : public Workspace {
 public:
  CaseWorkspace(Backend& backend, GuardedMemory& memory, int threads, KnobSettings settings);
  ~CaseWorkspace();

  /// Wipes the scratch memory, so that no run can use what an earlier one computed.
  void reset_for_run();

  void add_tiles(const void* matrix, OwnTiles tiles) { tiles_[matrix] = tiles; }

  /// Adds the knobs and the notes.
  void describe_in(Inspection& inspection) const;

  void* scratch(Index count, std::size_t element_bytes, ElementType poison) override;
  unsigned* counters(Index count) override;
  Kept& kept_by_key(const void* key) override;
  Kept& next_kept() override;
  int knob(const char* name, std::initializer_list<int> candidates) override;
  void note(const char* name, const char* value) override { notes_[name] = value; }
  int threads() const override { return threads_; }
  void* backend_session() override { return backend_.session(); }
  OwnTiles tiles(const void* matrix) const override;
  [[noreturn]] void skip(const char* reason) override { throw Declined(reason); }
  Index array_count() const override { return std::ssize(memory_.arrays()); }
  Vector<std::byte> array(Index number) const override {
    const Block block = memory_.arrays().at(number);
    return {block.data, static_cast<Index>(block.bytes)};
  }

 private:
  struct Knob {
    std::vector<int> candidates;
    int value;
  };
  struct Scratch {
    Block block;
    std::uint64_t pattern = 0;
  };

  void* next_scratch(Index count, std::size_t element_bytes, ElementType type,
                     std::uint64_t pattern);

  Backend& backend_;
  GuardedMemory& memory_;
  int threads_;
  KnobSettings settings_;
  std::vector<Scratch> scratch_;
  std::deque<Kept> kept_in_order_;
  std::map<const void*, Kept> kept_by_key_;
  std::map<const void*, OwnTiles> tiles_;
  std::size_t scratch_used_ = 0, kept_used_ = 0;
  std::map<std::string, Knob, std::less<>> knobs_;
  std::map<std::string, std::string> notes_;
};

}  // namespace polybench
