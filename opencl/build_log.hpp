#pragma once

#include <algorithm>
#include <cstdlib>
#include <string>

namespace opencl {

/// NVIDIA's compiler passes over `#line`, and names places as `<kernel>:N` in the whole `text`.
/// This counts those from the last `#line 1` instead, and gives them its file's name.
inline std::string with_own_lines(std::string log, const std::string& text) {
  const std::string mark = "<kernel>:", directive = "\n#line 1";
  const std::size_t start = text.rfind(directive);
  if (start == std::string::npos) return log;
  const std::size_t name = start + directive.size() + 2, end = text.find('\n', start + 1);
  const std::string file = name < end ? text.substr(name, end - 1 - name) + ":" : mark;
  const long before = std::count(text.begin(), text.begin() + start, '\n') + 2;

  for (std::size_t at = 0; (at = log.find(mark, at)) != std::string::npos;) {
    char* past = nullptr;
    const long line = std::strtol(log.c_str() + at + mark.size(), &past, 10);
    const std::string place = line > before ? file + std::to_string(line - before) : "";
    if (!place.empty()) log.replace(at, past - log.c_str() - at, place);
    at += std::max<std::size_t>(place.size(), 1);
  }
  return log;
}

}  // namespace opencl
