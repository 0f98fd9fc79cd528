"""Memory, clocks, flush and scheduling, each against something that is known independently."""

import math
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

from library.building import LIBRARY, STRICT, UTILITIES, build, compile_to, facts, need, run

MIB = 1 << 20
FIFO = "-fopenmp -DPOLYBENCH_TIME -DPOLYBENCH_LINUX_FIFO_SCHEDULER -DPOLYBENCH_NO_FLUSH_CACHE"


@pytest.fixture(scope="module")
def probe(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return build(tmp_path_factory.mktemp("probe"), "probe", "-O3 -DNDEBUG -DPOLYBENCH_TIME")


@pytest.fixture(scope="module")
def fifo_probe(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return build(tmp_path_factory.mktemp("fifo"), "probe", FIFO)


def need_fifo() -> None:
    if run(need("chrt"), "-f", "2", "true").returncode != 0:
        pytest.skip("this user has no right to SCHED_FIFO")


def test_flush_is_sized_from_sysfs_and_uses_real_pages_under_ndebug(probe: Path) -> None:
    sizes = dict.fromkeys(range(1, 6), 0)
    for cache in Path("/sys/devices/system/cpu/cpu0/cache").glob("index*"):
        if (cache / "size").exists() and (cache / "type").read_text().strip() != "Instruction":
            kib = int((cache / "size").read_text().strip().removesuffix("K"))
            sizes[int((cache / "level").read_text())] = kib << 10
    seen = facts(run(probe, "flush"))
    assert {level: seen[f"level_{level}"] for level in sizes} == sizes
    assert seen["sweep"] == min(4 * (sum(sizes.values()) or 32 * MIB), 512 * MIB)
    assert seen["new_memory"] >= 0.9 * seen["sweep"]


@pytest.mark.parametrize(
    ("flags", "sweep", "used"),
    [
        ("-DPOLYBENCH_CACHE_SIZE_KB=4096", 16, 16),
        ("-DPOLYBENCH_CACHE_SIZE_KB=300000 -DPOLYBENCH_FLUSH_LIMIT_MB=24", 24, 24),
        ("-DPOLYBENCH_CACHE_SIZE_KB=300000 -DPOLYBENCH_NO_FLUSH_CACHE", 512, 0),
    ],
)
def test_flush_obeys_its_options(tmp_path: Path, flags: str, sweep: int, used: int) -> None:
    seen = facts(run(build(tmp_path, "probe", f"-DPOLYBENCH_TIME {flags}"), "flush"))
    assert seen["sweep"] == sweep * MIB
    assert seen["new_memory"] / MIB == pytest.approx(used, abs=3)


def test_flush_without_memory_warns_and_goes_on(tmp_path: Path) -> None:
    program = build(tmp_path, "probe", "-DPOLYBENCH_TIME -DPOLYBENCH_CACHE_SIZE_KB=32768")
    finished = run(program, "flush-without-memory")
    assert finished.returncode == 0
    assert "the cache is not flushed" in finished.stderr


def test_flush_range_keeps_the_data_and_stays_inside(probe: Path) -> None:
    assert facts(run(probe, "flush-range")) == {"kept": 14}


def test_flush_benchmark_reports_every_buffer_and_treatment(tmp_path: Path) -> None:
    command = f"{need('gcc')} -std=c99 {STRICT} -DPOLYBENCH_CACHE_SIZE_KB=1024"
    program = compile_to(tmp_path / "flush", command, LIBRARY, UTILITIES / "flush_benchmark.c")
    rows = re.findall(r"^ (\d) MiB(?: +\d+\.\d){4} +\d+%$", run(program, "1").stdout, re.M)
    assert rows == ["1", "4", "8"]
    assert run(program, "many").returncode == 2


def test_allocations_are_touched_and_aligned(probe: Path) -> None:
    seen = facts(run(probe, "memory"))
    assert seen["faults"] < 10
    assert seen["untouched_resident"] <= 1024  # malloc's own header may bring in a huge page
    assert (seen["misalignment"], seen["absurd_is_null"]) == (0, 1)


def test_inter_array_padding_shifts_each_further_array(tmp_path: Path) -> None:
    program = build(tmp_path, "probe", "-DPOLYBENCH_INTER_ARRAY_PADDING_FACTOR=192")
    assert list(facts(run(program, "padding")).values()) == [0, 192, 384] * 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"doubles {2**61 + 1}", "overflows 64 bits"),
        (f"doubles {2**60 + 1}", f"cannot allocate {2**63 + 8} bytes"),
        ("square 65536", f"cannot allocate {8 * 65536**2} bytes"),
        ("five 65536", "overflows 64 bits"),
        ("five -3", "negative size -3"),
    ],
)
def test_impossible_sizes_end_with_a_message(probe: Path, arguments: str, message: str) -> None:
    finished = run(probe, *arguments.split())
    assert finished.returncode == 1
    assert message in finished.stderr


def test_wall_clock_is_monotonic_and_cycles_agree_with_it(probe: Path) -> None:
    before = time.clock_gettime(time.CLOCK_MONOTONIC)
    seen = facts(run(probe, "clocks"))
    assert before <= seen["start"] <= time.clock_gettime(time.CLOCK_MONOTONIC)
    assert seen["seconds"] >= 0.1
    assert seen["ticks"] / seen["rate"] == pytest.approx(seen["seconds"], rel=0.1)
    assert seen["rate"] == seen["rate_again"]


def test_gettimeofday_can_be_selected(tmp_path: Path) -> None:
    program = build(tmp_path, "probe", "-DPOLYBENCH_GETTIMEOFDAY")
    before = time.time()
    assert before <= facts(run(program, "clocks"))["start"] <= time.time()


def test_gflops_divides_operations_by_time_and_invents_nothing(tmp_path: Path) -> None:
    program = build(tmp_path, "probe", "-DPOLYBENCH_GFLOPS")
    assert run(program, "gflops", "5e9").stdout == "2.50\n"
    unset = run(program, "gflops", "0")
    assert unset.stdout == "nan\n"
    assert "polybench_set_program_flops" in unset.stderr


def test_fifo_covers_openmp_threads_and_restores_the_earlier_policy(fifo_probe: Path) -> None:
    need_fifo()
    finished = run(fifo_probe, "fifo", OMP_NUM_THREADS="3")
    seen = facts(finished)
    assert (seen["fifo_during"], seen["batch_after"], finished.stderr) == (3, 3, "")
    assert seen["below_top"] > 0


def test_refused_fifo_warns_once_with_advice(fifo_probe: Path) -> None:
    finished = run(fifo_probe, "fifo-refused", OMP_NUM_THREADS="3")
    seen = facts(finished)
    assert (seen["fifo_during"], seen["batch_after"]) == (0, 3)
    [warning] = finished.stderr.splitlines()
    assert "without FIFO scheduling" in warning
    assert "CAP_SYS_NICE" in warning


def test_hung_fifo_worker_can_be_timed_out_from_its_own_core(probe: Path) -> None:
    need_fifo()
    core = str(max(os.sched_getaffinity(0)))
    watchdog = [need("taskset"), "-c", core, "chrt", "-f", "2", need("timeout"), "--foreground"]
    worker = ["chrt", "-o", "0", str(probe), "hang"]
    finished = subprocess.run(
        [*watchdog, "--preserve-status", "0.5", *worker], capture_output=True, text=True
    )
    assert (finished.stdout, finished.returncode) == ("entered=1\n", 128 + signal.SIGTERM)


@pytest.mark.parametrize(
    ("reference", "value", "percent"),
    [
        ("200", "190", 5),
        ("-200", "-210", 5),
        ("0.009", "-0.009", 0),
        ("0", "1", 1e10),
        ("1", "nan", math.inf),
        ("nan", "1", math.inf),
        ("inf", "inf", math.inf),
    ],
)
def test_percent_diff(probe: Path, reference: str, value: str, percent: float) -> None:
    assert facts(run(probe, "percent", reference, value))["percent"] == pytest.approx(percent)


def test_percent_diff_catches_nan_under_fast_math(tmp_path: Path) -> None:
    program = build(tmp_path, "probe", "-ffast-math")
    assert facts(run(program, "percent", "1", "nan"))["percent"] == math.inf
