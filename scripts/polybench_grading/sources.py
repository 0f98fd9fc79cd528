"""Finds the program among a student's files, with the files that it includes."""

import codecs
import hashlib
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from polybench_lab.report.text import listed

from .archives import Entry, Unreadable, archive_ending, entries_inside

CPU_ENDINGS, CUDA_ENDINGS = (".c", ".cpp", ".cc", ".cxx", ".c++"), (".cu",)
SOURCE_ENDINGS = CPU_ENDINGS + CUDA_ENDINGS
#: Those that the confined compiler may read.
HEADER_ENDINGS = (
    *(".h", ".hpp", ".hh", ".hxx", ".cuh", ".hu"),
    *(".inc", ".inl", ".ipp", ".tpp", ".tcc", ".def"),
)
#: The project's own copies of these always count.
OUR_FILES = ("problem.hpp", "variant.hpp", "variant.cuh", "polybench.h", "polybench.c")
MOST_FILE_BYTES, MOST_BYTES, MOST_FILES, MOST_ARCHIVES = 1_000_000, 10_000_000, 2000, 10

INCLUDE = re.compile(r'^([ \t]*#[ \t]*include[ \t]*)(["<])([^"<>\n]+)[">]', re.MULTILINE)
STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
GPU_ARRAYS = re.compile(r"""^ARRAYS\b.*?=\s*["'](cupy|numba|\w+: ?(cuda|gpu))""", re.M | re.I)
#: Canvas and browsers number a file that comes again: gemm-1.cpp, gemm (1).cpp.
COPY_NUMBER = re.compile(r"(-\d+| ?\(\d+\))(?=\.\w+$)")


def digest_of(*texts: str) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:16]


def ending_of(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def without_txt(name: str) -> str:
    """Notepad saves gemm.cpp as gemm.cpp.txt, and Windows hides the last ending."""
    return name[: -len(".txt")] if ending_of(name) == ".txt" else name


def code_of(text: str) -> str:
    """Without comments and spaces."""
    return "".join(STRING_OR_COMMENT.sub(r"\1", text).split())


def plain_name(path: str) -> str:
    return COPY_NUMBER.sub("", posixpath.basename(path).casefold())


def text_of(data: bytes) -> str:
    """Bytes that are not UTF-8, as in an old editor's comments, go to the compiler as they are."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:
        text = data.decode("utf-8-sig", "surrogateescape")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@dataclass(frozen=True)
class Program:
    """One file with all that it includes beside it. Equal programs are run only once."""

    #: As the student called it.
    name: str
    ending: str
    text: str
    headers: dict[str, str]

    @property
    def stem(self) -> str:
        """Its name for the judge, which tells nothing of its author."""
        return "program-" + digest_of(self.ending, self.text, repr(sorted(self.headers.items())))

    @property
    def fingerprint(self) -> str:
        if self.ending == ".py":
            return digest_of(*self.text.split())
        return digest_of(code_of(self.text), *sorted(map(code_of, self.headers.values())))

    def write(self, file: Path) -> Path:
        file.parent.mkdir(parents=True, exist_ok=True)
        for name, text in {**self.headers, file.name: self.text}.items():
            file.with_name(name).write_text(text, "utf-8", "surrogateescape")
        return file


class Sources:
    """The source files of one student, also from inside archives."""

    def __init__(self, entries: Iterable[Entry], with_python: bool = False) -> None:
        self._endings = SOURCE_ENDINGS + HEADER_ENDINGS + ((".py",) if with_python else ())
        self.texts: dict[str, str] = {}
        #: Why some files could not be read.
        self.troubles: list[str] = []
        self.passed_over: list[str] = []
        self._files = self._bytes = self._archives = 0
        try:
            self._add(entries, may_open_archives=True)
        except Unreadable as excess:
            self.texts, self.troubles = {}, [str(excess)]

    def _add(self, entries: Iterable[Entry], may_open_archives: bool) -> None:
        saved_as_text = []
        for entry in entries:
            if may_open_archives and archive_ending(entry.name):
                self._add(self._opened(entry), may_open_archives=False)
            elif self._is_source(entry.name):
                self._read(entry)
            elif self._is_source(without_txt(entry.name)):
                saved_as_text.append(entry.at(*entry.path[:-1], without_txt(entry.path[-1])))
            elif entry.path[-1]:
                self.passed_over.append(entry.name)
        for entry in saved_as_text:
            if entry.name not in self.texts:
                self._read(entry)

    def _is_source(self, path: str) -> bool:
        return ending_of(path) in self._endings and "/site-packages/" not in path

    def _opened(self, archive: Entry) -> list[Entry]:
        self._archives += 1
        if self._archives > MOST_ARCHIVES:
            raise Unreadable(f"the submission has over {MOST_ARCHIVES} archives")
        try:
            return [entry.at(*archive.path, *entry.path) for entry in entries_inside(archive)]
        except Unreadable as trouble:
            self.troubles.append(str(trouble))
            return []

    def _read(self, entry: Entry) -> None:
        self._files += 1
        try:
            text = self.texts[entry.name] = text_of(entry.read(MOST_FILE_BYTES))
            self._bytes += len(text)
        except Unreadable as trouble:
            self.troubles.append(str(trouble))
        if self._files > MOST_FILES or self._bytes > MOST_BYTES:
            raise Unreadable(f"the submission has over {MOST_FILES:,} source files, or over 10 MB")

    def _included(self, includer: str, name: str, looks_everywhere: bool) -> str | None:
        """In any letter case, as on Windows."""
        name = name.replace("\\", "/")
        if posixpath.basename(name).lower() in OUR_FILES:
            return None
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(includer), name))
        if beside in self.texts:
            return beside
        found = [path for path in self.texts if path.casefold() == beside.casefold()]
        if not found and looks_everywhere:
            found = [path for path in self.texts if plain_name(path) == plain_name(name)]
        return found[0] if len(found) == 1 else None

    def _companion(self, header: str, endings: tuple[str, ...]) -> str | None:
        """The source that implements a header, unless that is a program of its own."""
        stem = PurePosixPath(plain_name(header)).stem
        kernel = re.escape("kernel_" + stem.replace("-", "_"))
        found = [
            path
            for path, text in self.texts.items()
            if ending_of(path) in endings
            and PurePosixPath(plain_name(path)).stem == stem
            and not re.search(rf"\b(main|{kernel})\s*\(|POLYBENCH_VARIANT", text)
        ]
        return found[0] if len(found) == 1 else None

    def _modules_beside(self, path: str) -> dict[str, str]:
        """The judge shows a script those of them that it imports."""
        return {
            name: text
            for other, text in self.texts.items()
            if other != path
            and posixpath.dirname(other) == posixpath.dirname(path)
            and re.fullmatch(r"\w{1,100}\.py", name := posixpath.basename(other), re.ASCII)
        }

    def scripts(self, is_cuda: bool, functions: Iterable[str]) -> list[str]:
        """The files in Python that have one of these functions, for that device."""
        defines = re.compile(rf"^(def )?({'|'.join(map(re.escape, functions))})( =|\()", re.M)
        return [
            path
            for path, text in self.texts.items()
            if ending_of(path) == ".py"
            and defines.search(text)
            and bool(GPU_ARRAYS.search(text)) == is_cuda
        ]

    def program_from(self, path: str) -> Program:
        """The files move into one folder, so the includes get new names."""
        ending = ending_of(path)
        if ending == ".py":
            return Program(path, ending, self.texts[path], self._modules_beside(path))
        if ending == ".c" and "POLYBENCH_VARIANT" in self.texts[path]:
            ending = ".cpp"
        companion_endings = {".c": (".c",), ".cu": SOURCE_ENDINGS}.get(ending, CPU_ENDINGS)
        names: dict[str, str] = {}
        waiting: list[str] = []
        found: dict[tuple[str, str, str], str | None] = {}

        def name_for(file: str) -> str:
            if file not in names:
                name = re.sub(r"[^\w.+-]", "_", posixpath.basename(file), flags=re.ASCII)[-100:]
                name += "" if ending_of(name) in HEADER_ENDINGS else ".inc"
                names[file] = f"{len(names)}-{name}" if name in names.values() else name
                waiting.append(file)
            return names[file]

        def moved(includer: str) -> str:
            def renamed(line: re.Match[str]) -> str:
                key = (posixpath.dirname(includer), line[3], line[2])
                if key not in found:
                    if len(found) > MOST_FILES:
                        raise Unreadable(f"{path} includes over {MOST_FILES:,} files")
                    found[key] = self._included(includer, line[3], line[2] == '"')
                file = found[key]
                return f'{line[1]}"{name_for(file)}"' if file and file != path else line[0]

            return INCLUDE.sub(renamed, self.texts[includer])

        text, headers, appended = moved(path), {}, {path}
        for file in waiting:
            headers[names[file]] = moved(file)
            companion = self._companion(file, companion_endings)
            if companion and companion not in names and companion not in appended:
                appended.add(companion)
                shown = re.sub(r'["\\]', "_", companion)
                text += f'\n#line 1 "{shown}"\n{moved(companion)}'
        return Program(path, ending, text, headers)

    def candidates(self, is_cuda: bool, entry: str) -> list[str]:
        """The files that may hold the kernel."""
        paths = [
            path
            for path in self.texts
            if ending_of(path) in (CUDA_ENDINGS if is_cuda else CPU_ENDINGS)
            and plain_name(path) not in OUR_FILES
        ]
        mark = re.compile(rf"POLYBENCH_VARIANT|\b{re.escape(entry) if entry else 'kernel_'}")
        return [path for path in paths if mark.search(self.texts[path])] or paths

    def is_unchanged(self, path: str, starter: Program) -> bool:
        def own_code(text: str) -> str:
            return code_of(INCLUDE.sub("", text))

        if own_code(self.texts[path]) != own_code(starter.text):
            return False
        given = set(map(own_code, starter.headers.values()))
        return given.issuperset(map(own_code, self.program_from(path).headers.values()))

    def choose(self, paths: list[str], wanted_name: str) -> Program:
        """The one nearest the top, and then the one of the right name. It never guesses further."""
        depth = min(path.count("/") for path in paths)
        paths = [path for path in paths if path.count("/") == depth]
        exact = [path for path in paths if posixpath.basename(path).lower() == wanted_name.lower()]
        near = [path for path in paths if plain_name(path) == plain_name(wanted_name)]
        paths = exact or near or paths
        if len({code_of(self.texts[path]) for path in paths}) > 1:
            raise Unreadable(
                f"any of {listed(paths, 5)} could be the solution: keep one, and call it "
                f"{wanted_name}"
            )
        return self.program_from(paths[0])
