"""Writes a function as a file of its own, with the imports, functions and constants that it uses.

A variant runs in a fresh, confined process, so it cannot take the caller's objects with it.
"""

import ast
import builtins
import inspect
import sys
import textwrap
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from .results import PolybenchError


def plain_function(value: object) -> FunctionType | None:
    """The one inside the wrappers of functools, Numba, JAX or Triton."""
    for name in ("__wrapped__", "py_func", "fn"):
        if not isinstance(value, ModuleType) and callable(inner := getattr(value, name, None)):
            return plain_function(inner)
    return value if isinstance(value, FunctionType) else None


def name_of(function: Callable[..., Any]) -> str:
    plain = plain_function(function)
    if not plain or not plain.__name__.isidentifier():
        raise PolybenchError(f"{function!r} is not a function that was written with def")
    return plain.__name__


class Collector:
    def __init__(self, module: str) -> None:
        self.module = module
        #: By name, each after those that its decorators need.
        self.parts: dict[str, str] = {}
        self.seen: set[str] = set()

    def add_function(self, name: str, function: FunctionType) -> None:
        self.seen.add(name)
        try:
            source = textwrap.dedent(inspect.getsource(function))
        except OSError:
            raise PolybenchError(
                f"the source of {name} cannot be found: put it in a file"
            ) from None
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        scope = function.__globals__ | {free: cell.cell_contents for free, cell in cells}
        own = {*function.__code__.co_varnames, *function.__code__.co_cellvars}
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Name) and node.id in scope and node.id not in own | self.seen:
                self.add(node.id, scope[node.id])
        self.parts[name] = source
        if name != function.__name__:
            self.parts[name] += f"\n\n{name} = {function.__name__}\n"

    def add(self, name: str, value: Any) -> None:
        self.seen.add(name)
        function = plain_function(value)
        home, own_name = getattr(value, "__module__", ""), getattr(value, "__name__", "")
        if isinstance(value, ModuleType):
            self.parts[name] = f"import {own_name} as {name}\n"
        elif function and function.__module__ == self.module:
            self.add_function(name, function)
        elif home != self.module and getattr(sys.modules.get(home), own_name, builtins) is value:
            self.parts[name] = f"from {home} import {own_name} as {name}\n"
        else:
            try:
                ast.literal_eval(repr(value))
            except (ValueError, SyntaxError):
                raise PolybenchError(
                    f"the function uses {name}, of the type {type(value).__name__}. Only modules, "
                    "functions and plain constants go with it: make it inside the function"
                ) from None
            self.parts[name] = f"{name} = {value!r}\n"


def source_of(function: Callable[..., Any], entry: str, arrays: str | None) -> str:
    name, plain = name_of(function), plain_function(function)
    assert plain
    collector = Collector(plain.__module__)
    collector.add_function(name, plain)
    parts = [f"ARRAYS = {arrays!r}\n"] if arrays else []
    # A setting of the caller's process would be lost.
    if (jax := sys.modules.get("jax")) and "jax" in (arrays or "") and jax.config.jax_enable_x64:
        parts.append('import jax\n\njax.config.update("jax_enable_x64", True)\n')
    return "\n\n".join([*parts, *collector.parts.values(), f"{entry} = {name}\n"])
