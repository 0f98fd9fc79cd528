"""`polybench devices`, and the share of the limit that its ceilings give to results."""

import csv
import io
import json
import os

import pytest

from product import has_gpu, opencl_devices, polybench, preloaded, results

QUICK = ("run", "atax", "--dataset", "MINI", "--repeat", 2, "--threads", 2)
CPU = (*QUICK, "--variant", "seq,openmp-simple")


def at_home(folder):
    return os.environ | {"XDG_CACHE_HOME": str(folder)}


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    """The folder that the ceilings were kept in, and the machine as it was shown."""
    home = tmp_path_factory.mktemp("cache")
    done = polybench(
        "devices", "--measure", "--even-if-busy", "--format", "json", env=at_home(home)
    )
    assert done.returncode == 0, done.stderr
    return home, json.loads(done.stdout)["machine"]


def plant(measured, folder, bandwidth=1e20, peak=1e20, latency=0):
    kept = json.loads((measured[0] / "polybench/ceilings.json").read_text())
    for ceilings in kept["ceilings"].values():
        ceilings.update(bytes_per_second=bandwidth, latency_seconds=latency)
        ceilings["operations_per_second"]["double"] = peak
    (folder / "polybench").mkdir()
    (folder / "polybench/ceilings.json").write_text(json.dumps(kept))
    return at_home(folder)


def test_ceilings_are_kept_for_later_runs_in_every_format(measured):
    home, machine = measured
    present = {"cpu": True, "cuda": has_gpu(), "opencl": opencl_devices()}
    assert set(machine["ceilings"]) == {name for name in present if present[name]}
    assert set(machine["ceilings"]["cpu"]["operations_per_second"]) == {"float", "double", "int"}
    assert "read bandwidth" in polybench("devices", env=at_home(home)).stdout

    as_json, as_csv, as_table = (
        polybench(*CPU, "--format", form, env=at_home(home)).stdout
        for form in ("json", "csv", "table")
    )
    assert json.loads(as_json)["machine"]["ceilings"]["cpu"] == machine["ceilings"]["cpu"]
    for result in [*json.loads(as_json)["results"], *csv.DictReader(io.StringIO(as_csv))]:
        assert 0 < float(result["share_of_limit"]) <= 1
        assert result["bound"] in ("memory", "latency")
    assert "of limit" in as_table and "not measured" not in as_table


@pytest.mark.parametrize(
    ("ceiling", "bound", "count"),
    [("bandwidth", "memory", "compulsory_bytes"), ("peak", "arithmetic", "operations")],
)
def test_the_share_is_the_least_time_over_the_measured(measured, tmp_path, ceiling, bound, count):
    seq, team = results(*CPU, env=plant(measured, tmp_path, **{ceiling: 1e13}))
    for result in (seq, team):
        assert result["bound"] == bound
        share = result[count] / 1e13 / result["seconds"]["median"]
        assert result["share_of_limit"] == pytest.approx(share)


@pytest.mark.parametrize("ordinary_peak", [None, 1e12])
def test_a_stencil_is_held_against_its_instructions(measured, tmp_path, ordinary_peak):
    environment = plant(measured, tmp_path, peak=1e13)
    kept = json.loads((file := tmp_path / "polybench/ceilings.json").read_text())
    for ceilings in kept["ceilings"].values() if ordinary_peak else ():
        ceilings["double_without_tensor_cores"] = ordinary_peak
    file.write_text(json.dumps(kept))
    options = ["--size", "TSTEPS=3,N=12", "--variant", "seq", "--repeat", 1]
    [result] = results("run", "jacobi-2d", *options, env=environment)
    assert result["instructions"] == 5 * 6 * 10 * 10
    least = 3000 / ((ordinary_peak or 1e13) / 2)
    assert result["share_of_limit"] == pytest.approx(least / result["seconds"]["median"])


def test_only_a_team_of_threads_is_bound_by_its_start(measured, tmp_path):
    seq, team = results(*CPU, env=plant(measured, tmp_path, latency=100))
    assert (seq["bound"], team["bound"]) == ("memory", "latency")


def test_a_time_that_beats_the_limit_is_flagged_and_not_capped(measured, tmp_path):
    environment = plant(measured, tmp_path, latency=100)
    file = tmp_path / "results.json"
    table = polybench(*CPU, "-o", file, env=environment).stdout
    seq, team = json.loads(file.read_text())["results"]
    assert team["share_of_limit"] == pytest.approx(100 / team["seconds"]["median"])
    assert ("beats_limit" in seq, team["beats_limit"]) == (False, True)
    assert "%!" in table and "beats the limit" in table
    polybench("report", file, "-o", tmp_path / "page.html")
    assert "A time marked !" in (tmp_path / "page.html").read_text()


def test_the_ceilings_of_a_busy_machine_are_not_kept(tmp_path):
    """The clock of this machine jumps, as it does when other programs take the CPU away."""
    jumping = """
        #define _GNU_SOURCE
        #include <sys/syscall.h>
        #include <time.h>
        #include <unistd.h>
        int clock_gettime(clockid_t clock, struct timespec* time) {
          static long lost, calls;
          const int status = syscall(SYS_clock_gettime, clock, time);
          lost += ++calls % 7 ? 20000000 : 0;
          time->tv_sec += (time->tv_nsec + lost) / 1000000000;
          time->tv_nsec = (time->tv_nsec + lost) % 1000000000;
          return status;
        }"""
    environment = at_home(tmp_path) | preloaded(jumping, tmp_path)
    done = polybench("devices", "--measure", env=environment | {"OCL_ICD_VENDORS": "/nonexistent"})
    assert "the machine is busy, so the ceilings of openmp" in done.stderr
    assert "not measured" in polybench("devices", env=at_home(tmp_path)).stdout.split("\n\n")[0]


def test_arrays_that_stay_in_a_warm_cache_are_not_bound_by_memory(measured, tmp_path):
    found = results(*CPU, "--cache", "warm", env=plant(measured, tmp_path, bandwidth=1))
    assert {result["bound"] for result in found} == {"arithmetic"}


def test_another_machine_s_ceilings_are_not_used(measured, tmp_path):
    environment = plant(measured, tmp_path)
    file = tmp_path / "polybench/ceilings.json"
    file.write_text(file.read_text().replace(measured[1]["cpu"], "Another CPU"))
    assert not any("bound" in result for result in results(*CPU, env=environment))
    assert "polybench devices --measure" in polybench(*CPU, env=environment).stdout


@pytest.mark.parametrize("text", ["", "[]", '{"format": 2}', '{"format": 1, "ceilings": {"a": 1}}'])
def test_a_damaged_file_of_ceilings_costs_one_warning(tmp_path, text):
    (tmp_path / "polybench").mkdir()
    (tmp_path / "polybench/ceilings.json").write_text(text)
    done = polybench(*CPU, env=at_home(tmp_path))
    assert (done.returncode, done.stderr.count("\n")) == (0, 1)
    assert "ignoring" in done.stderr and "of limit" not in done.stdout


@pytest.mark.skipif(not has_gpu(), reason="there is no NVIDIA GPU")
def test_a_gpu_s_share_goes_by_its_own_clock(measured, tmp_path):
    environment = plant(measured, tmp_path, bandwidth=1e13)
    (result,) = results(*QUICK, "--variant", "cuda-simple", env=environment)
    share = result["compulsory_bytes"] / 1e13 / result["device_seconds"]["median"]
    assert result["share_of_limit"] == pytest.approx(share)
