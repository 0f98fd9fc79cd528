"""The options of both commands."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from polybench_lab.report.command_line import BAD_USAGE, CANNOT_RUN, Parser, comma_list
from polybench_lab.report.text import UsageError, warn

from .assignment import BACKENDS
from .program import CannotRun

COMMANDS = ("assign", "grade")


def backends(text: str) -> list[str]:
    names = comma_list(text.lower())
    if not set(names) <= set(BACKENDS):
        raise argparse.ArgumentTypeError(f"'{text}' is not among {', '.join(BACKENDS)}")
    return [name for name in BACKENDS if name in names]


def sizes(text: str) -> list[tuple[str, int]]:
    found = [re.fullmatch(r"(\w+)=([1-9]\d{0,17})", item, re.ASCII) for item in comma_list(text)]
    if not all(found):
        raise argparse.ArgumentTypeError(f"'{text}' is not like N=1000,M=2000")
    return [(item[1], int(item[2])) for item in found if item]


def threads(text: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,3}", text) or int(text) > 4096:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number from 1 to 4096")
    return int(text)


def speedup(text: str) -> float:
    if not re.fullmatch(r"\d{1,5}(\.\d+)?", text) or float(text) < 1.5:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number from 1.5 on")
    return float(text)


def assign_options(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser(
        prog="polybench assign",
        usage="%(prog)s KERNEL FOLDER | --original FILE.c FOLDER | --update FOLDER",
        description="Writes FOLDER/assignment.toml, and FOLDER/handout for the students.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("names", nargs="*", help=argparse.SUPPRESS)
    add("--original", type=Path, metavar="FILE.c", help="your own program, in place of a kernel")
    add("--entry", metavar="NAME", help="its function, where that is not kernel_NAME")
    add("--backend", type=backends, metavar="openmp,cuda", help="a part each; by default openmp")
    add("--dataset", type=str.upper, metavar="NAME", help="by default the case is measured out")
    add("--size", type=sizes, action="extend", metavar="N=V,M=V", help="replaces sizes")
    add("--type", type=str.lower, choices=("double", "float", "int"))
    add("--threads", type=threads, metavar="N", help="by default all CPUs, but at most 4")
    add("--speedup", type=speedup, metavar="X", help="the target; by default the tuned variant")
    add("--update", action="store_true", help="write the handout again from assignment.toml")
    options = parser.parse_intermixed_args(arguments)
    settings = {name for name, value in vars(options).items() if value} - {"names", "update"}
    if options.update and settings:
        parser.error(f"--update takes no --{min(settings)}: edit assignment.toml for that")
    options.size, options.backend = dict(options.size or []), options.backend or ["openmp"]
    return options


def grade_options(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser(
        prog="polybench grade",
        description="Checks and times submissions, and writes their points and their feedback.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("assignment", type=Path, metavar="assignment.toml")
    add(
        "submissions",
        type=Path,
        nargs="?",
        metavar="SUBMISSIONS",
        help="a folder with one for each student, or a zip file from Moodle or Canvas",
    )
    add("-o", "--output", type=Path, default="grades", metavar="OUT", help="by default grades")
    add("--roster", type=Path, metavar="FILE.csv", help="gives absent students a row")
    add("--backend", type=str.lower, choices=BACKENDS, help="grade only this part")
    add("--no-explain", action="store_true", help="quicker: the pages do not say what is slow")
    add("--again", action="store_true", help="run everything again, also what has not changed")
    add("--single", action="store_true", help="SUBMISSIONS is one student's, as on Gradescope")
    add("--practice", action="store_true", help="for students: try your own folder, on any machine")
    options = parser.parse_intermixed_args(arguments)
    if options.assignment.is_dir():
        options.assignment /= "assignment.toml"
    if options.practice and not options.submissions:
        options.submissions = options.assignment.parent
    if not options.submissions:
        parser.error("name the submissions, or give --practice to try your own work")
    if options.roster and (options.single or options.practice):
        parser.error("--roster is for a whole class")
    return options


def run(command: str, arguments: Sequence[str]) -> int:
    # Imported late, so that help needs no TOML package.
    if command == "assign":
        options = assign_options(arguments)
        from .assign import assign

        return assign(options)
    options = grade_options(arguments)
    from .grade import grade

    return grade(options)


def main(arguments: Sequence[str]) -> int:
    try:
        return run(arguments[0], arguments[1:])
    except UsageError as error:
        warn(str(error))
        return BAD_USAGE
    except OSError as error:
        warn(f"cannot use '{error.filename or 'the output'}': {error.strerror}")
        return BAD_USAGE
    except CannotRun as error:
        warn(str(error))
        return CANNOT_RUN
    except ImportError as error:
        warn(f"this needs Python 3.11, or the package tomli ({error}): run `make deps`")
        return CANNOT_RUN
