#pragma once

#include "harness/explain/examination.hpp"

namespace polybench {

/// Adds the energy of one run to the budget of a timed variant, or says why that is not known.
void measure_energy(Examination& examination, Explanation& explanation);

}  // namespace polybench
