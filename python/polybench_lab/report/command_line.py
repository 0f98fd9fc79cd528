"""The options of both commands. Needs only the standard library, so that help always works."""

import argparse
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from .text import UsageError, warn

BAD_USAGE, CANNOT_RUN = 2, 77
FIGURE_FORMATS = ("png", "svg", "pdf")
TABLE_FORMATS = ("md", "tex")
LEAST_INCHES, MOST_INCHES = 2.5, 20
FILTERS = ("kernel", "variant", "dataset", "type")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def comma_list(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def formats_from(known: Sequence[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = [name for name in comma_list(text.lower()) if name != "none"]
        if not set(names) <= set(known):
            raise argparse.ArgumentTypeError(f"'{text}' is not among {', '.join(known)}, none")
        return [name for name in known if name in names]

    return parse


def percentage(text: str) -> float:
    value = float(text.removesuffix("%"))
    if not 0 <= value < math.inf:
        raise ValueError
    return value


def inches(text: str) -> float:
    with suppress(ValueError):
        if LEAST_INCHES <= (value := float(text.removesuffix("in"))) <= MOST_INCHES:
            return value
    raise argparse.ArgumentTypeError(f"'{text}' is not {LEAST_INCHES} to {MOST_INCHES} inches")


def add_report_options(parser: Parser) -> None:
    parser.description = "Writes one self-contained page, and its figures and tables beside it."
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="from polybench run --output FILE.json")
    add("-o", "--output", type=Path, default=Path("report.html"), metavar="PAGE.html")
    add(
        "--figures",
        type=formats_from(FIGURE_FORMATS),
        default="png",
        metavar="png,svg,pdf|none",
        help="formats of the figures in the folder PAGE-files; by default png",
    )
    add(
        "--tables",
        type=formats_from(TABLE_FORMATS),
        default="md,tex",
        metavar="md,tex|none",
        help="formats of the tables there; by default both",
    )
    add(
        "--figure-width",
        type=inches,
        metavar="INCHES",
        help="of the bars and heat maps; by default a column of 3.33 if they fit, or else 7",
    )
    add("--baseline", metavar="VARIANT", help="speed-ups are over this; by default the run's")
    add("--title", default="Polybench Lab report", metavar="TEXT")
    for name in FILTERS:
        add(f"--{name}", type=comma_list, action="extend", metavar="A,B", help="only these")


def add_compare_options(parser: Parser) -> None:
    """Their help is in the program, which may measure first."""
    add = parser.add_argument
    add("old", type=Path)
    add("new", type=Path)
    add("--in-turns", action="store_true")
    add("--threshold", type=percentage, default=5.0)
    add("--fail-on-regression", action="store_true")
    add("--format", choices=("table", "json", *TABLE_FORMATS), default="table")


def run(command: str, arguments: Sequence[str]) -> int:
    parser = Parser(prog=f"polybench {command}", allow_abbrev=False)
    if command == "report":
        add_report_options(parser)
        options = parser.parse_intermixed_args(arguments)
        from .report import report

        return report(options)
    if command == "compare":
        add_compare_options(parser)
        options = parser.parse_args(arguments)
        from .compare import compare

        return compare(options)
    raise UsageError("the scripts have four commands: report, compare, assign and grade")


def main(arguments: Sequence[str]) -> int:
    command = arguments[0] if arguments else ""
    try:
        return run(command, arguments[1:])
    except UsageError as error:
        warn(str(error))
        return BAD_USAGE
    except OSError as error:
        warn(f"cannot write '{error.filename or 'the output'}': {error.strerror}")
        return BAD_USAGE
    except ImportError as error:
        warn(
            f"{command} lacks a Python package ({error}): "
            "install it, or run `make deps` in the checkout"
        )
        return CANNOT_RUN
