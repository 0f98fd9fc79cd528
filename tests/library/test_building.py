"""Both dialects under every compiler, way of building and option, without a warning."""

import re
import shutil
from pathlib import Path

import pytest

from library.building import (
    LIBRARY,
    PROGRAMS,
    STRICT,
    UTILITIES,
    build,
    compile_to,
    facts,
    need,
    need_header,
    run,
)

SECONDS = r"\d+\.\d{6}\n"
TICKS = r"\d+\n"
RATE = r"\d+\.\d\d\n"
DUMPS = {
    "dialect_3": "9.00\n",
    "dialect_4": "==BEGIN DUMP_ARRAYS==\nbegin dump: a\n7.00 27.00 47.00 \n"
    "end   dump: a\n==END   DUMP_ARRAYS==\n",
}
MEASUREMENTS = {"dialect_3": 2, "dialect_4": 1}

# Options that do not interact share a build. Each maps to what one measurement prints.
OPTIONS = {
    "": "",
    "TIME DUMP_ARRAYS": SECONDS,
    "TIME GETTIMEOFDAY NO_FLUSH_CACHE USE_RESTRICT USE_SCALAR_LB": SECONDS,
    "TIME LINUX_FIFO_SCHEDULER CACHE_SIZE_KB=256 INTER_ARRAY_PADDING_FACTOR=64": SECONDS,
    "GFLOPS TIME STACK_ARRAYS PADDING_FACTOR=3 DUMP_ARRAYS": RATE,
    "CYCLE_ACCURATE_TIMER USE_C99_PROTO USE_RESTRICT PADDING_FACTOR=1 DUMP_ARRAYS": TICKS,
    "CYCLE_ACCURATE_TIMER TIME USE_C99_PROTO STACK_ARRAYS ACC_OPENCL": TICKS,
    "PAPI DUMP_ARRAYS": r"((\d+|n/a) ){3}\n",
    "PAPI PAPI_VERBOSE THREAD_MONITOR=1 NO_FLUSH_CACHE": r"(\S+=(\d+|n/a)\n){3}",
    "PAPI TIME": SECONDS,
}


def compiler_command(name: str) -> str:
    if name == "nvcc":
        return f"{need('nvcc')} -O2 -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror -x cu"
    if name == "aarch64":
        return f"{need('aarch64-linux-gnu-gcc')} -std=c99 -static {STRICT}"
    if name == "aarch64-g++":
        return f"{need('aarch64-linux-gnu-g++')} -std=c++11 -x c++ -static {STRICT}"
    program = need(f"{name}-19", name) if name.startswith("clang") else need(name)
    return f"{program} {STRICT} " + ("-std=c++11 -x c++" if "++" in name else "-std=c99 -pedantic")


def defines(options: str) -> str:
    return " ".join(f"-DPOLYBENCH_{option}" for option in options.split())


def check(program: Path, dialect: str, options: str, emulated: bool = False) -> None:
    finished = run(*([need("qemu-aarch64")] if emulated else []), program, OMP_NUM_THREADS="2")
    assert finished.returncode == 0, finished.stderr
    assert re.fullmatch(OPTIONS[options] * MEASUREMENTS[dialect], finished.stdout), finished.stdout
    # What this machine cannot count or schedule is not the subject here.
    dump = re.sub(r"polybench: (cannot count|measuring without FIFO).*\n", "", finished.stderr)
    assert dump == (DUMPS[dialect] if "DUMP_ARRAYS" in options else "")


def quick_if(condition: bool) -> list[pytest.MarkDecorator]:
    return [] if condition else [pytest.mark.full]


def matrix() -> list[object]:
    """Leaves out what cannot exist: C++ has no variable-length parameters, and no PAPI is
    installed for the other architecture."""
    return [
        pytest.param(compiler, options, marks=quick_if(compiler == "gcc"))
        for compiler in ["gcc", "clang", "g++", "clang++", "nvcc", "aarch64", "aarch64-g++"]
        for options in OPTIONS
        if not ("C99_PROTO" in options and ("++" in compiler or compiler == "nvcc"))
        if not ("PAPI" in options and "aarch64" in compiler)
    ]


@pytest.mark.parametrize(("compiler", "options"), matrix())
def test_every_option(tmp_path: Path, compiler: str, options: str) -> None:
    command = f"{compiler_command(compiler)} {defines(options)}"
    libraries = "-lm"
    if "PAPI" in options:
        need_header(need("gcc"), "papi.h")
        libraries += " -lpapi"
    library = compile_to(tmp_path / "polybench.o", f"{command} -c", LIBRARY)
    for dialect in DUMPS:
        source = PROGRAMS / f"{dialect}.c"
        main = compile_to(tmp_path / f"{dialect}.o", f"{command} -c", source)
        linker = re.sub(r" -x \S+", "", command)
        program = compile_to(tmp_path / dialect, linker, main, library, libraries=libraries)
        check(program, dialect, options, emulated="aarch64" in compiler)


def compilers(*names: str, quick: tuple[str, ...] = ("gcc", "g++")) -> list[object]:
    return [pytest.param(name, marks=quick_if(name in quick)) for name in names]


TIMED = "TIME DUMP_ARRAYS"


@pytest.mark.parametrize("compiler", compilers("gcc", "clang", "g++", "clang++"))
def test_with_openmp_and_ndebug(tmp_path: Path, compiler: str) -> None:
    command = f"{compiler_command(compiler)} -O3 -fopenmp -DNDEBUG {defines(TIMED)}"
    need_header(f"{command.split()[0]} -fopenmp", "omp.h")
    check(
        compile_to(tmp_path / "k", command, LIBRARY, PROGRAMS / "dialect_4.c"), "dialect_4", TIMED
    )


@pytest.mark.parametrize("options", [TIMED, "PAPI DUMP_ARRAYS"])
@pytest.mark.parametrize("compiler", compilers("gcc", "clang", "g++", "clang++", "nvcc"))
def test_library_included_as_the_last_line(tmp_path: Path, compiler: str, options: str) -> None:
    command = compiler_command(compiler).replace("-std=c99", "-std=gnu99")
    command += f" -DINCLUDE_LIBRARY_LAST {defines(options)}"
    libraries = "-lm"
    if "PAPI" in options:
        need_header(need("gcc"), "papi.h")
        libraries += " -lpapi"
        command += " -fopenmp" if compiler.startswith("g") else ""
    program = compile_to(tmp_path / "k", command, PROGRAMS / "dialect_3.c", libraries=libraries)
    check(program, "dialect_3", options)


@pytest.mark.parametrize("compiler", compilers("gcc", "nvcc"))
def test_two_files_copied_alone(tmp_path: Path, compiler: str) -> None:
    copy = tmp_path / ("polybench.cu" if compiler == "nvcc" else "polybench.c")
    shutil.copy(LIBRARY, copy)
    shutil.copy(UTILITIES / "polybench.h", tmp_path)
    command = f"{compiler_command(compiler)} {defines(TIMED)}"
    program = compile_to(tmp_path / "k", command, copy, PROGRAMS / "dialect_4.c", headers=tmp_path)
    check(program, "dialect_4", TIMED)


@pytest.fixture(scope="module")
def plain_library(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("plain")
    return compile_to(folder / "polybench.o", f"{compiler_command('gcc')} -c", LIBRARY)


@pytest.mark.parametrize("wrapping", ["", "-DWRAP_IN_EXTERN_C"])
@pytest.mark.parametrize("compiler", compilers("g++", "clang++", "nvcc"))
def test_cpp_links_with_the_c_object(
    tmp_path: Path, plain_library: Path, compiler: str, wrapping: str
) -> None:
    command = f"{compiler_command(compiler)} {wrapping} {defines(TIMED)}"
    main = compile_to(tmp_path / "k.o", f"{command} -c", PROGRAMS / "dialect_3.c")
    check(compile_to(tmp_path / "k", command.split()[0], main, plain_library), "dialect_3", TIMED)


@pytest.mark.parametrize("options", [each for each in OPTIONS if each and "PAPI" not in each])
def test_options_in_the_program_only(tmp_path: Path, plain_library: Path, options: str) -> None:
    command = f"{compiler_command('gcc')} {defines(options)}"
    program = compile_to(tmp_path / "k", command, PROGRAMS / "dialect_4.c", plain_library)
    check(program, "dialect_4", options)


def test_the_header_defines_only_prefixed_macros(tmp_path: Path) -> None:
    def macros(*headers: str) -> set[str]:
        source = tmp_path / "includes.c"
        source.write_text("".join(f"#include <{header}>\n" for header in headers))
        listing = run(need("gcc"), "-dM", "-E", f"-I{UTILITIES}", source).stdout
        return set(re.findall(r"^#define (\w+)", listing, re.M))

    added = macros("polybench.h") - macros("stdlib.h", "string.h")
    assert "POLYBENCH_H" in added
    assert [name for name in added if not name.startswith(("polybench_", "POLYBENCH_"))] == []


def test_the_dump_survives_optimisation_though_it_never_runs(tmp_path: Path) -> None:
    program = build(tmp_path, "dialect_4", "-O3 -flto")
    assert b"begin dump" in program.read_bytes()
    assert run(program, *[""] * 50).stderr == ""


def test_acc_opencl_defaults(tmp_path: Path) -> None:
    assert run(build(tmp_path, "acc_opencl")).returncode == 4 + 1 + 2


@pytest.mark.full
def test_aarch64_counter_and_line_flush(tmp_path: Path) -> None:
    command = f"{compiler_command('aarch64')} -DPOLYBENCH_NO_FLUSH_CACHE"
    program = compile_to(tmp_path / "probe", command, LIBRARY, PROGRAMS / "probe.c")
    seen = facts(run(need("qemu-aarch64"), program, "clocks"))
    assert seen["ticks"] / seen["rate"] == pytest.approx(seen["seconds"], rel=0.1)
    assert facts(run("qemu-aarch64", program, "flush-range")) == {"kept": 14}
