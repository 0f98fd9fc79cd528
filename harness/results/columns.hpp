#pragma once

#include <string>
#include <vector>

namespace polybench {

/// Text in aligned columns, with free lines in between.
class Columns {
 public:
  /// The first `left_aligned` columns are aligned left and the others right.
  explicit Columns(std::size_t left_aligned) : left_aligned_(left_aligned) {}

  void add_row(std::vector<std::string> cells);
  /// A line that takes no part in the columns.
  void add_line(std::string line);

  std::string text() const;

 private:
  struct Row {
    std::vector<std::string> cells;
    bool is_free = false;
  };

  std::size_t left_aligned_;
  std::vector<Row> rows_;
  std::vector<std::size_t> widths_;
};

/// Replaces each byte that is not UTF-8, as in a file from Windows, by U+FFFD.
std::string as_utf8(const std::string& text);

/// Replaces control characters other than tabs and line ends, which a terminal would obey.
std::string printable(std::string text);

}  // namespace polybench
