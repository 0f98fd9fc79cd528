"""Tells apart, and names, the builds of one variant that several files hold."""

from collections import Counter
from collections.abc import Callable, Hashable
from pathlib import PurePath
from typing import NamedTuple

from .model import Result, grouped

#: These come with another flag, or show as threads, so they name a build only as a last resort.
SILENT_FLAGS = ("-mllvm", "-Xclang", "-Xcompiler", "-fopenmp", "-isystem")
LONGEST_FLAGS = 40
#: By file, the provenances of its results.
Contents = dict[str, frozenset[str]]


class Compiler(NamedTuple):
    toolchain: str
    command: str
    version: str


class Build:
    def __init__(self, results: list[Result]) -> None:
        self.compiler = compiler_of(results)
        self.file = results[0].file.removesuffix(".json")
        self.results: dict[Hashable, list[Result]] = {}
        self.add(results)

    def add(self, results: list[Result]) -> None:
        for result in results:
            self.results.setdefault((result.case, result.team), []).append(result)

    def clashes(self, results: list[Result], contents: Contents) -> bool:
        """Whether it has one of these cases already, and the reader will want to see both. That is
        not so for the same code in files that differ otherwise, such as a baseline in every run."""
        for result in results:
            twins = self.results.get((result.case, result.team), [])
            is_repeat = result.provenance and any(result.provenance == t.provenance for t in twins)
            if twins and (not is_repeat or contents[result.file] == contents[twins[0].file]):
                return True
        return False

    @property
    def tool(self) -> str:
        program, _, _ = self.compiler.command.partition(" ")
        return self.compiler.toolchain or PurePath(program).name

    @property
    def flags(self) -> list[str]:
        return self.compiler.command.split()[1:]

    @property
    def version(self) -> str:
        words = self.compiler.version.split()
        return next((word for word in words if word[0].isdigit() and ")" not in word), "")


def compiler_of(results: list[Result]) -> Compiler:
    """The usual one, since a result that failed to compile may name none."""
    compilers = Counter(
        Compiler(r.toolchain, r.method.get("compiled with", ""), r.compiler_version)
        for r in results
    )
    return max(compilers, key=lambda compiler: (bool(compiler.command), compilers[compiler]))


def builds_of(results: list[Result], contents: Contents) -> dict[str, Build]:
    """By file. Flags alone make no other build, unless both have measured the same case."""
    files = grouped(results, lambda result: result.file)
    by_file = {file: Build(same) for file, same in files.items()}

    def merged(kind_of: Callable[[Build], Hashable]) -> dict[str, Build]:
        builds: dict[str, Build] = {}
        for file, same in files.items():
            alike = (
                build
                for build in dict.fromkeys(builds.values())
                if kind_of(build) == kind_of(by_file[file]) and not build.clashes(same, contents)
            )
            if build := next(alike, None):
                build.add(same)
            builds[file] = build or Build(same)
        return builds

    by_tool = merged(lambda build: build.tool)
    return by_tool if len(set(by_tool.values())) == 1 else merged(lambda build: build.compiler)


def own_flags(build: Build, builds: list[Build]) -> list[str]:
    """Those that not all builds have. The most telling comes first."""
    users = Counter(flag for other in builds for flag in set(other.flags))
    flags = (flag for flag in dict.fromkeys(build.flags) if users[flag] < len(builds))
    return sorted(flags, key=lambda flag: (flag in SILENT_FLAGS, users[flag]))


def compiler_names(same: list[Build], builds: list[Build]) -> list[str]:
    """For the builds of one tool: its name, with the briefest fact that tells them apart."""

    def telling_flag(build: Build) -> str:
        flags = (flag for flag in own_flags(build, builds) if flag not in SILENT_FLAGS)
        return next((flag for flag in flags if "/" not in flag), "")

    ways: tuple[Callable[[Build], str], ...] = (
        lambda build: "" if build.compiler.toolchain else telling_flag(build),
        lambda build: build.version,
        lambda build: " ".join(own_flags(build, same)),
    )
    for way in ways:
        facts = list(map(way, same))
        if len(set(facts)) == len(same) and max(map(len, facts)) <= LONGEST_FLAGS:
            return [f"{same[0].tool} {fact}".strip() for fact in facts]
    return [same[0].tool if len(same) == 1 else ""] * len(same)


def build_names(results: list[Result]) -> dict[Result, tuple[str, str]]:
    """For each result its compiler, or else its file, where that is needed to tell it apart."""
    contents = {
        file: frozenset(result.provenance for result in same)
        for file, same in grouped(results, lambda result: result.file).items()
    }
    names = dict.fromkeys(results, ("", ""))
    tried = (result for result in results if result.status != "skipped")
    for of_variant in grouped(tried, lambda r: (r.variant, r.case.host, r.device)).values():
        by_file = builds_of(of_variant, contents)
        builds = list(dict.fromkeys(by_file.values()))
        if len(builds) > 1:
            compilers = {
                build: name
                for same in grouped(builds, lambda build: build.tool).values()
                for build, name in zip(same, compiler_names(same, builds), strict=True)
            }
            for result in of_variant:
                build = by_file[result.file]
                names[result] = (compilers[build], "" if compilers[build] else build.file)
    return names
