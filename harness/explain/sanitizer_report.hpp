// Reads what AddressSanitizer, UBSan and ThreadSanitizer print.
#pragma once

#include "harness/catalog/catalog.hpp"
#include "harness/catalog/source_places.hpp"
#include "harness/explain/explanation.hpp"

namespace polybench {

/// The hexadecimal number that follows `words` in a report, or 0.
Address address_after(const std::string& text, std::string_view words);

/// The options under which the reports have the form that is read here. A confined sanitizer
/// cannot find the lines itself.
inline constexpr const char* sanitizer_options =
    "color=never:print_stacktrace=1:symbolize=0:stack_trace_format='frame %o in %m'";

/// One for each pair of lines, or for each line. `build` is the variant as it was run.
std::vector<Finding> findings_in_reports(const std::string& printed, const Variant& build,
                                         const Problem& problem);

}  // namespace polybench
