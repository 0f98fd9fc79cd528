// A variant that an interpreter runs. The interpreter's process loads the executor as a library,
// and is called back with these steps:
//
//   open THREADS DEVICE     inside the sandbox, before the back end is loaded
//   load
//   prepare LINES           "input" or "output" NAME TYPE ADDRESS EXTENT...
//                           "size" or "scalar" NAME VALUE
//   bind                    before each run, outside the clock
//   inspect
//
// It answers through `polybench_tell`, with "failed", "skipped", "wrong" or the name of a note.
#pragma once

#include "harness/executor/prepared_case.hpp"

namespace polybench {

class Script {
 public:
  using Take = void(const char* step, const char* value);
  /// With 0, it goes the same way but calls nothing of the variant's.
  using Run = void(int is_real);

  Script(Take* take, Run* run) : take_(take), run_(run) {}

  /// Throws if the script has failed or cannot run.
  void take(const char* step, const std::string& value = "");
  void tell(const std::string& kind, const std::string& text) { told_[kind] = text; }

  PreparedCase::Code code_for(const Sizes& sizes);
  void describe_in(Inspection& inspection);

  /// For its copies, once the executor has one.
  Backend* backend = nullptr;

 private:
  void throw_if_told();

  Take* take_;
  Run* run_;
  bool may_run_ = false;
  std::map<std::string, std::string> told_;
};

}  // namespace polybench
