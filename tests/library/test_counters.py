"""The counter loop and the counter sets, against real PAPI."""

import re
from pathlib import Path

import pytest

from library.building import LIBRARY, PROGRAMS, STRICT, build, compile_to, need, need_header, run

FAULTS = "perf::PAGE-FAULTS"
WIDGETS = "sde:::TEST::WIDGETS"
ADDED, DOES_NOT_FIT, UNAVAILABLE = range(3)
FLAGS = "-fopenmp -DPOLYBENCH_PAPI -DPOLYBENCH_CACHE_SIZE_KB=64"


def build_counters(folder: Path, flags: str = "") -> Path:
    need_header(need("gcc"), "sde_lib.h")
    return build(folder, "counters", f"{FLAGS} {flags}", "-lpapi -lsde")


def need_page_faults() -> None:
    """Asks PAPI's own tool, so that a fault in the library cannot turn into a skip."""
    if "Successfully added" not in run(need("papi_command_line"), FAULTS).stdout:
        pytest.skip("perf events are not allowed here (perf_event_paranoid or seccomp)")


@pytest.fixture(scope="module")
def counters(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return build_counters(tmp_path_factory.mktemp("counters"))


@pytest.mark.parametrize("loop", ["classic", "written-out"])
def test_an_uncountable_event_is_named_and_the_others_go_on(counters: Path, loop: str) -> None:
    finished = run(counters, loop, POLYBENCH_COUNTERS=f"{WIDGETS}, NO_SUCH_EVENT,{WIDGETS},")
    assert (finished.returncode, finished.stdout) == (0, "42 n/a 42 \npasses 2\n")
    assert re.fullmatch(r"polybench: cannot count NO_SUCH_EVENT: no event .+\n", finished.stderr)


def test_the_code_runs_once_when_nothing_can_be_counted(counters: Path) -> None:
    assert run(counters, POLYBENCH_COUNTERS="NO_SUCH_EVENT").stdout == "n/a \npasses 1\n"


def test_there_is_no_limit_on_the_number_of_counters(counters: Path) -> None:
    finished = run(counters, POLYBENCH_COUNTERS=",".join([WIDGETS] * 200), OMP_NUM_THREADS="1")
    assert finished.stdout == "42 " * 200 + "\npasses 200\n"


def test_a_list_on_the_include_path_is_used_and_printed_by_name(tmp_path: Path) -> None:
    (tmp_path / "papi_counters.list").write_text(f'// mine\n"{WIDGETS}", /* and */ "WRONG",\n')
    program = build_counters(tmp_path, f"-I{tmp_path} -DPOLYBENCH_PAPI_VERBOSE")
    assert run(program).stdout == f"{WIDGETS}=42\nWRONG=n/a\npasses 1\n"


def test_presets_are_counted_or_named_but_never_zero(counters: Path) -> None:
    finished = run(counters, POLYBENCH_COUNTERS="PAPI_TOT_INS")
    count = finished.stdout.split()[0]
    assert "cannot count PAPI_TOT_INS: " in finished.stderr if count == "n/a" else int(count) > 0


@pytest.mark.parametrize("thread", [0, 1, 2])
def test_the_chosen_thread_is_counted(counters: Path, thread: int) -> None:
    need_page_faults()
    finished = run(counters, "classic", str(thread), POLYBENCH_COUNTERS=FAULTS, OMP_NUM_THREADS="3")
    assert finished.stdout == f"{1000 * (thread + 1)} \npasses 1\n"


def test_thread_monitor_chooses_the_thread_and_reports_a_missing_one(tmp_path: Path) -> None:
    program = build_counters(tmp_path, "-DPOLYBENCH_THREAD_MONITOR=1")
    alone = run(program, POLYBENCH_COUNTERS=WIDGETS, OMP_NUM_THREADS="1")
    assert alone.stdout == "n/a \npasses 1\n"
    assert "there is no OpenMP thread 1" in alone.stderr
    need_page_faults()
    assert run(program, POLYBENCH_COUNTERS=FAULTS, OMP_NUM_THREADS="2").stdout.startswith("2000 ")


def test_sets_count_each_thread_apart_and_tell_misfits_from_failures(counters: Path) -> None:
    need_page_faults()
    events = ["NO_SUCH_EVENT", FAULTS, WIDGETS, "perf::MINOR-FAULTS"]
    finished = run(counters, "sets", *events, OMP_NUM_THREADS="4")
    rows = sorted([int(word) for word in line.split()] for line in finished.stdout.splitlines())
    statuses = [UNAVAILABLE, ADDED, DOES_NOT_FIT, ADDED]
    assert rows == [[t, *statuses, 1000 * (t + 1), 1000 * (t + 1)] for t in range(4)]


def test_every_listed_event_can_be_counted(counters: Path) -> None:
    listed = run(counters, "list").stdout.split()
    assert WIDGETS in listed
    sample = listed[:: 1 + len(listed) // 100]
    finished = run(counters, POLYBENCH_COUNTERS=",".join(sample), OMP_NUM_THREADS="1")
    assert finished.stderr == ""
    assert finished.stdout.endswith(f"passes {len(sample)}\n")


def test_a_library_without_papi_says_so(tmp_path: Path) -> None:
    need_header(need("gcc"), "sde_lib.h")
    library = compile_to(tmp_path / "polybench.o", f"gcc {STRICT} -c", LIBRARY)
    source = PROGRAMS / "counters.c"
    command = f"gcc {STRICT} {FLAGS}"
    program = compile_to(tmp_path / "counters", command, source, library, libraries="-lsde")
    finished = run(program)
    assert finished.stdout == "\npasses 1\n"
    assert "this build has no PAPI" in finished.stderr
    assert "this build has no PAPI" in run(program, "sets", OMP_NUM_THREADS="1").stdout
    assert run(program, "list").returncode == 1
