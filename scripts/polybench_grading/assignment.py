"""What assignment.toml says."""

from dataclasses import dataclass
from pathlib import Path

from .scale import Scale

BACKENDS = ("openmp", "cuda")
#: As a baseline: the file that the students get.
STARTER = "starter"
COMPILE_SECONDS = 60
#: Names under `libraries` that allow something, and are no files to link.
UNLINKED = ("blas", "python")


@dataclass(frozen=True)
class Part:
    """The work for one back end."""

    backend: str
    type: str
    sizes: dict[str, int]
    threads: int
    flags: str
    run_seconds: float
    baseline: str
    #: A built-in variant, or a speed-up over the baseline.
    target: str | float
    scale: Scale

    @property
    def title(self) -> str:
        return "GPU (CUDA)" if self.backend == "cuda" else "CPU (OpenMP)"

    @property
    def checked_threads(self) -> list[int]:
        return sorted({1, 3, self.threads})

    @property
    def case_text(self) -> str:
        sizes = " ".join(f"{name}={value}" for name, value in self.sizes.items())
        team = (
            "" if self.backend == "cuda" else f", {self.threads} thread{'s' * (self.threads > 1)}"
        )
        return f"{sizes or 'the sizes in the program'}, {self.type}{team}"


@dataclass(frozen=True)
class Assignment:
    title: str
    introduction: str
    #: Of the project. Empty if there is an original.
    kernel: str
    original: Path | None
    entry: str
    libraries: tuple[str, ...]
    sanitizers: bool
    compile_seconds: float
    parts: tuple[Part, ...]

    @property
    def name(self) -> str:
        return self.original.stem if self.original else self.kernel

    @property
    def allows_python(self) -> bool:
        return "python" in self.libraries

    @property
    def allows_blas(self) -> bool:
        """Python's frameworks all bring one."""
        return "blas" in self.libraries or self.allows_python

    @property
    def linked_libraries(self) -> list[str]:
        return [name for name in self.libraries if name not in UNLINKED]

    @property
    def python_functions(self) -> list[str]:
        name = self.name.lower().replace("-", "_")
        return [self.entry or name, f"kernel_{name}", "kernel"]

    @property
    def most_points(self) -> float:
        return sum(part.scale.most_points for part in self.parts)

    def file_name(self, part: Part) -> str:
        """What students are asked to call their file."""
        return self.name + (".cu" if part.backend == "cuda" else ".c" if self.original else ".cpp")

    def options(self, part: Part) -> list[str]:
        """For `check`, `run` and `explain` alike."""
        words = [f"--original={self.original}"] if self.original else [self.kernel]
        words += [f"--entry={self.entry}"] if self.entry else []
        words += [f"--type={part.type}", f"--timeout={part.run_seconds}"]
        words += [f"--compile-timeout={self.compile_seconds}"]
        linked = [f"-l{name}" for name in self.linked_libraries]
        if flags := " ".join([part.flags, *linked]).strip():
            languages = ["nvcc"] if part.backend == "cuda" else ["c", "cxx"]
            words += [f"--{language}flags={flags}" for language in languages]
        return words

    def case_options(self, part: Part) -> list[str]:
        """The same for the case that is timed."""
        sizes = [f"--size={name}={value}" for name, value in part.sizes.items()]
        return [*self.options(part), *sizes, f"--threads={part.threads}"]

    @property
    def hidden(self) -> str:
        return "tuned" if self.allows_blas else "tuned,blas"
