// Where the regions of a file with offload directives have run.
#pragma once

#include "harness/judge/judge.hpp"

namespace polybench {

/// A runtime can run any region on the host without a word. So a file whose arrays the host can
/// read gets one more run, in which CUPTI must see a kernel on the GPU. Empty if it does.
std::optional<Outcome> why_not_offloaded(Judge& judge, Subject subject);

void note_offload(const Manifest& manifest, Outcome& outcome);

}  // namespace polybench
