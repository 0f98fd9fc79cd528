"""Finds out what a file needs. It only parses the file, since it runs outside the sandbox."""

import ast
import os
import sys
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from .verdicts import Failed, Skipped, Verdict

HERE = Path(__file__).resolve().parent
ADAPTERS = {file.stem: file for file in (HERE / "frameworks").glob("[!_]*.py")}
FRAMEWORKS = {*ADAPTERS, *(folder.name for folder in (HERE.parent / "variants").iterdir())}
MOST_BYTES, MOST_HELPERS = 10_000_000, 100


@dataclass
class Description:
    """Pairs of a key and a text. Each text ends with a null byte, since it may be any path."""

    facts: list[tuple[str, str]] = field(default_factory=list)

    def add(self, key: str, *values: object) -> None:
        self.facts += ((key, str(value)) for value in values)

    def all(self, key: str) -> list[str]:
        return [value for name, value in self.facts if name == key]

    def __getitem__(self, key: str) -> str:
        return self.all(key)[0]

    def as_bytes(self) -> bytes:
        return b"".join(os.fsencode(f"\0{key} {value}\0") for key, value in self.facts)

    @staticmethod
    def read(file: Path) -> "Description":
        parts = (os.fsdecode(part).partition(" ") for part in file.read_bytes().split(b"\0"))
        return Description([(key, value) for key, _, value in parts])


def parsed(file: Path) -> ast.Module:
    if file.stat().st_size > MOST_BYTES:
        raise Failed(f"{file.name} has over {MOST_BYTES // 1_000_000} MB")
    try:
        return ast.parse(file.read_bytes(), file)
    except SyntaxError as error:
        raise Failed(
            f"it does not compile:\n{file}:{error.lineno or 1}:{error.offset or 1}: error: "
            f"{error.msg}"
        ) from None
    except (ValueError, RecursionError, MemoryError):
        raise Failed(f"{file.name} is not Python source, or is nested too deeply") from None


def top_level_names(tree: ast.Module) -> dict[str, ast.AST | None]:
    """With the value that is assigned to each, if one is."""
    names: dict[str, ast.AST | None] = {}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            names[node.name] = None
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names |= {it.id: node.value for it in targets if isinstance(it, ast.Name)}
    return names


def declared_text(tree: ast.Module, name: str, default: str) -> str:
    value = top_level_names(tree).get(name, ast.Constant(default))
    if not isinstance(value, ast.Constant) or not isinstance(value.value, str):
        raise Failed(f'{name} must be a plain text, as in {name} = "{default}"')
    return value.value


def imported_by(tree: ast.Module) -> set[str]:
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and node.level == 0:
            names.add(node.module.partition(".")[0])
    return names


def helpers_of(source: Path, tree: ast.Module, functions: list[str]) -> dict[Path, ast.Module]:
    """The modules beside it that it imports. One that has the kernel is another's submission."""
    helpers: dict[Path, ast.Module] = {}
    waiting = sorted(imported_by(tree))
    for name in waiting:
        file = source.with_name(name + ".py")
        if file in helpers or not file.is_file() or file.is_symlink() or find_spec(name):
            continue
        if not set(functions) & set(top_level_names(helper := parsed(file))):
            helpers[file] = helper
            waiting += imported_by(helper)
        if len(helpers) > MOST_HELPERS:
            raise Failed(f"it imports over {MOST_HELPERS} modules from its folder")
    return helpers


def choose_arrays(tree: ast.Module) -> tuple[str, str]:
    """The framework and the device."""
    choices: dict[str, tuple[str, str]] = {}
    for name, file in sorted(ADAPTERS.items()):
        devices = declared_text(parsed(file), "DEVICES", "cpu").split()
        choices |= {name: (name, devices[0])} | {f"{name}:{it}": (name, it) for it in devices}
    wish = declared_text(tree, "ARRAYS", "numpy")
    if (plain := wish.lower().replace(" ", "").replace(":gpu", ":cuda")) not in choices:
        known = (f"{name}:{device}" for name, device in dict.fromkeys(choices.values()))
        raise Failed(f'ARRAYS = "{wish}" is none of {", ".join(known)}')
    return choices[plain]


def require_frameworks(imported: set[str]) -> None:
    """Any other missing module is the file's own fault, and gets its traceback."""
    for name in sorted(imported & FRAMEWORKS):
        if not find_spec(name):
            adapter = parsed(ADAPTERS[name]) if name in ADAPTERS else ast.Module([], [])
            raise Skipped(
                f"{name} is not installed: run {sys.executable} -m pip install "
                + declared_text(adapter, "PACKAGE", name)
            )


def describe(source: Path, functions: list[str]) -> Description:
    description = Description()
    del sys.path[0]
    try:
        tree = parsed(source)
        framework, device = choose_arrays(tree)
        description.add("backend", "cuda" if device == "cuda" else "host")
        helpers = helpers_of(source, tree, functions)
        require_frameworks({framework}.union(*map(imported_by, [tree, *helpers.values()])))
    except Verdict as verdict:
        description.add(verdict.kind, verdict)
        return description
    description.add("python", sys.executable)
    description.add("source", source)
    description.add("helper", *helpers)
    description.add("function", *functions)
    description.add("framework", framework)
    description.add("path", *map(os.path.abspath, sys.path))
    description.add("prefix", *{sys.prefix, sys.base_prefix})
    return description
