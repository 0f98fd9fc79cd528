#include "harness/results/columns.hpp"

#include <algorithm>

#include "harness/results/json_forms.hpp"

namespace polybench {
namespace {

std::size_t characters_in(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

void Columns::add_row(std::vector<std::string> cells) {
  widths_.resize(std::max(widths_.size(), cells.size()));
  for (std::size_t column = 0; column < cells.size(); column++)
    widths_[column] = std::max(widths_[column], characters_in(cells[column]));
  rows_.push_back({std::move(cells), false});
}

void Columns::add_line(std::string line) { rows_.push_back({{std::move(line)}, true}); }

std::string Columns::text() const {
  std::string text;
  for (const Row& row : rows_) {
    std::string line = row.is_free ? row.cells[0] : "";
    for (std::size_t column = 0; !row.is_free && column < row.cells.size(); column++) {
      const std::string& cell = row.cells[column];
      const std::string padding(widths_[column] - characters_in(cell), ' ');
      line += "  " + (column < left_aligned_ ? cell + padding : padding + cell);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return printable(text);
}

std::string as_utf8(const std::string& text) { return Json::parse(text_of(text)); }

std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 127; }, '?');
  return text;
}

}  // namespace polybench
