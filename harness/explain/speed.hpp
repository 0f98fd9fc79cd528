#pragma once

#include "harness/explain/examination.hpp"

namespace polybench {

/// The name of the built-in variant that it is held against.
std::string tuned_peer_of(const Examination& examination);

/// Profiles a variant that is right and has been timed, and adds what holds it back.
void explain_speed(Examination& examination, Explanation& explanation);

}  // namespace polybench
