// The option --report of `run` and `explain`.
#pragma once

#include <filesystem>
#include <string>

namespace polybench {

/// Before any work is done for it.
void require_page_name(const std::string& page);

void write_report(const std::string& json, const std::filesystem::path& page);

}  // namespace polybench
