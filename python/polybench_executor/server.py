"""Lends this process to harness/executor/, which calls back for the variant's part of each step."""

import ctypes
import faulthandler
import importlib
import os
import platform
import sys
import traceback
from collections.abc import Callable
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from time import perf_counter
from typing import Any, NoReturn

from .buffers import Buffer
from .call import Call
from .description import FRAMEWORKS, HERE, Description
from .frameworks import Adapter
from .line_timer import print_lines_of
from .verdicts import Failed, Verdict

#: A first call that is longer by this than the last has compiled something.
COMPILATION_SECONDS = 0.05


class Helpers(MetaPathFinder):
    """The sandbox shows these files, but not their folder."""

    def __init__(self, files: list[str]) -> None:
        self.files = {Path(file).stem: file for file in files}

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return spec_from_file_location(name, self.files[name]) if name in self.files else None


def own_traceback(error: BaseException, source: str) -> str:
    """From the user's first frame on."""
    frames = traceback.extract_tb(error.__traceback__)
    first = next((at for at, frame in enumerate(frames) if frame.filename == source), len(frames))
    lines = traceback.format_list([it for it in frames[first:] if str(HERE) not in it.filename])
    lines += traceback.format_exception_only(error)
    return f"it raised {type(error).__name__}:\n" + "".join(lines)[-3000:].rstrip()


class Server:
    def __init__(self, description: Description, library: ctypes.CDLL) -> None:
        self.description, self.library = description, library
        self.source = description["source"]
        self.is_traced = "POLYBENCH_TRACE_LINES" in os.environ
        self.longest_first_call = self.last_call = 0.0
        self.is_first_call = True

    def tell(self, kind: str, text: object) -> None:
        self.library.polybench_tell(kind.encode(), str(text).encode(errors="replace"))

    def report(self, error: BaseException) -> None:
        if isinstance(error, Verdict):
            self.tell(error.kind, error)
        else:
            self.tell("failed", own_traceback(error, self.source))

    def copy(self, to: int, source: int, count: int) -> None:
        self.library.polybench_copy(*map(ctypes.c_void_p, (to, source, count)))

    def take(self, step: bytes, value: bytes) -> None:
        try:
            getattr(self, step.decode())(value.decode())
        except BaseException as error:
            self.report(error)

    def open(self, value: str) -> None:
        """In the sandbox, and before the back end: a framework may need a newer CUDA runtime."""
        threads, device = map(int, value.split())
        self.gpu = device if self.description["backend"] == "cuda" else None
        if self.gpu is None:
            # Not every framework reads a variable, but each counts the CPUs that it may use.
            os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
            for name in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
                os.environ[f"{name}_NUM_THREADS"] = str(threads)
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        sys.path[:] = self.description.all("path")
        module = importlib.import_module(
            f".frameworks.{self.description['framework']}", __package__
        )
        self.adapter: Adapter = module.Framework(self.gpu is not None, self.copy)
        self.adapter.start()

    def load(self, _: str) -> None:
        sys.meta_path.append(Helpers(self.description.all("helper")))
        loader = SourceFileLoader("polybench_variant", self.source)
        spec = spec_from_file_location(loader.name, self.source, loader=loader)
        assert spec
        module = sys.modules[loader.name] = module_from_spec(spec)
        loader.exec_module(module)
        names = self.description.all("function")
        found = [getattr(module, name) for name in names if callable(getattr(module, name, None))]
        if not found:
            raise Failed(
                f"it has no function {names[0]}. If its function has another name, give that "
                "with --entry"
            )
        self.function: Callable[..., Any] = found[0]

    def prepare(self, value: str) -> None:
        buffers, numbers = [], {}
        for kind, name, *rest in map(str.split, value.splitlines()):
            if kind in ("input", "output"):
                address, *shape = map(int, rest[1:])
                buffers.append(
                    Buffer(name, kind == "output", rest[0], address, tuple(shape), self.gpu)
                )
            else:
                numbers[name] = int(rest[0]) if kind == "size" else float(rest[0])
        self.call = Call(self.function, self.adapter, buffers, numbers)
        self.is_first_call = True

    def bind(self, _: str) -> None:
        self.call.bind()

    def run(self, is_real: int) -> None:
        start = perf_counter()
        try:
            if not is_real:
                return self.call.rehearse()
            if self.is_traced:
                print_lines_of(self.call.run, self.source)
            else:
                self.call.run()
        except BaseException as error:
            self.report(error)
        self.last_call = perf_counter() - start
        if self.is_first_call:
            self.is_first_call = False
            self.longest_first_call = max(self.longest_first_call, self.last_call)

    def inspect(self, _: str) -> None:
        names = sorted(FRAMEWORKS & set(sys.modules))
        versions = (f"{name} {getattr(sys.modules[name], '__version__', '')}" for name in names)
        self.tell("frameworks", ", ".join([f"Python {platform.python_version()}", *versions]))
        if (extra := self.longest_first_call - self.last_call) > max(
            COMPILATION_SECONDS, self.last_call
        ):
            self.tell("compilation", f"its first call took {extra:.2g} s more, which is not timed")


def serve(description: Description, library: str, socket: int) -> NoReturn:
    faulthandler.enable()
    server = Server(description, ctypes.CDLL(library))
    take = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_char_p)(server.take)
    server.library.polybench_serve(socket, take, ctypes.CFUNCTYPE(None, ctypes.c_int)(server.run))
    # A framework takes a second to end in order, and has nothing to save.
    os._exit(0)
