"""Tables of plain text, and the languages that they are written in. Names stay text in each."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from .text import printable

NUMERIC_CELL = re.compile(r"([±+-]?\d[\d.,e+-]*( ?[%×]| \S+| to \S+( \S+)?)?( !|†)?)?")


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    header: list[str]
    rows: list[list[str]]
    #: Words that can stand in place of a number.
    gaps: tuple[str, ...] = ()

    @staticmethod
    def of(
        name: str, title: str, rows: Iterable[Mapping[str, str]], gaps: tuple[str, ...] = ()
    ) -> "Table":
        """Leaves out the columns that no row fills."""
        rows = list(rows)
        titles = dict.fromkeys(column for row in rows for column in row)
        header = [column for column in titles if any(row.get(column) for row in rows)]
        return Table(name, title, header, [[row.get(c, "") for c in header] for row in rows], gaps)

    @cached_property
    def numeric(self) -> list[bool]:
        columns = zip(*self.rows, strict=True)
        return [
            all(map(NUMERIC_CELL.fullmatch, set(column) - set(self.gaps))) for column in columns
        ]

    @cached_property
    def widths(self) -> list[int]:
        return [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]


def as_text(table: Table) -> str:
    lines = (
        "  ".join(
            printable(cell).rjust(width) if numeric else printable(cell).ljust(width)
            for cell, width, numeric in zip(row, table.widths, table.numeric, strict=True)
        )
        for row in (table.header, *table.rows)
    )
    return "".join(line.rstrip() + "\n" for line in lines)


def markdown_text(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]|~$]", r"\\\g<0>", printable(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def as_markdown(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    return (
        f"{markdown_text(table.title)}\n\n"
        + line(map(markdown_text, table.header))
        + line("---:" if numeric else "---" for numeric in table.numeric)
        + "".join(line(map(markdown_text, row)) for row in table.rows)
    )


LATEX_FORMS = {
    **{character: "\\" + character for character in "#$%&_{}"},
    # After the end of a row, these would be its options; the others would form ligatures.
    **{character: f"{{{character}}}" for character in "[]*`"},
    "-": "-{}",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "×": r"$\times$",
    "±": r"$\pm$",
    "†": r"\dag{}",
    "µ": r"$\mu$",
}
LATEX_SPECIALS = re.compile(r'[#$%&_{}\[\]*`\\^~<>|"]|-(?=-)|[^ -~]')
LATEX_LETTERS = "ßæÆœŒøØłŁı‘’“”–—…"
LATEX_ACCENTED = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")
LATEX_ROWS_A_PAGE = 40
LATEX_WIDEST_COLUMN = 45


def latex_character(match: re.Match[str]) -> str:
    character = match.group()
    if character in LATEX_FORMS:
        return LATEX_FORMS[character]
    is_accented = character <= "ž" and LATEX_ACCENTED.fullmatch(
        unicodedata.normalize("NFD", character)
    )
    # pdflatex stops at a character that its fonts lack.
    return character if is_accented or character in LATEX_LETTERS else f"(U+{ord(character):04X})"


def latex_text(text: str) -> str:
    return LATEX_SPECIALS.sub(latex_character, unicodedata.normalize("NFC", printable(text)))


def as_latex(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return " & ".join(map(latex_text, cells)) + " \\\\\n"

    is_long = len(table.rows) > LATEX_ROWS_A_PAGE
    environment = "longtable" if is_long else "tabular"
    columns = "".join(
        "r" if numeric else "l" if width <= LATEX_WIDEST_COLUMN else r"p{0.4\linewidth}"
        for numeric, width in zip(table.numeric, table.widths, strict=True)
    )
    return (
        f"% {latex_text(table.title)}\n"
        f"% Needs \\usepackage{{booktabs{',longtable' if is_long else ''}}}\n"
        f"\\begin{{{environment}}}{{{columns}}}\n\\toprule\n{line(table.header)}\\midrule\n"
        + ("\\endhead\n" if is_long else "")
        + "".join(map(line, table.rows))
        + f"\\bottomrule\n\\end{{{environment}}}\n"
    )


WRITERS = {"md": as_markdown, "tex": as_latex}
