"""polybench-gbench: Google Benchmark's flags and formats over the harness's measuring."""

import json
import shutil
import subprocess

import pytest

from product import BUILD, FOLDERS, ROOT, has_gpu, opencl_devices, results

GBENCH = BUILD / "polybench-gbench"
ONE_SAMPLE = "--benchmark_min_time=0.0000001"

pytestmark = pytest.mark.skipif(not GBENCH.exists(), reason="libbenchmark-dev is not installed")


def gbench(*arguments, program=GBENCH):
    return subprocess.run([program, *arguments], capture_output=True, text=True)


def benchmarks(pattern, *arguments, status=0, program=GBENCH):
    options = (f"--benchmark_filter={pattern}", "--benchmark_format=json")
    done = gbench(*options, *arguments, program=program)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)["benchmarks"]


def test_each_variant_dataset_and_type_is_listed():
    names = gbench("--benchmark_list_tests").stdout.split()
    assert len([name for name in names if name.startswith("atax/seq/")]) == 6 * 2
    assert "atax/openmp/HUGE/float/manual_time" in names
    assert any("/cuda-simple/" in name for name in names) == has_gpu()


@pytest.mark.parametrize("variant", ["openmp-simple", "cuda-simple"])
def test_rates_are_the_kernel_s_counts_over_the_manual_time(variant):
    if variant.startswith("cuda") and not has_gpu():
        pytest.skip("there is no NVIDIA GPU")
    (case,) = results("check", "atax", "--dataset", "SMALL", "--variant", "seq")
    (found,) = benchmarks(f"atax/{variant}/SMALL/double")
    seconds = found["real_time"] * 1e-6
    assert found["operations_per_second"] * seconds == pytest.approx(case["operations"])
    assert found["bytes_per_second"] * seconds == pytest.approx(case["compulsory_bytes"])
    assert ("device_seconds" in found) == (has_gpu() or bool(opencl_devices()))


def test_repetitions_are_measured_apart():
    options = ["--benchmark_repetitions=5", "--benchmark_time_unit=ms"]
    found = benchmarks("atax/seq/MINI/float", ONE_SAMPLE, *options)
    runs = [entry for entry in found if entry["run_type"] == "iteration"]
    assert [(run["iterations"], run["time_unit"]) for run in runs] == [(1, "ms")] * 5
    assert len({run["real_time"] for run in runs}) > 1
    assert "median" in [entry.get("aggregate_name") for entry in found]


@pytest.mark.parametrize("argument", ["--benchmark_filter=no-such-kernel", "--dataset"])
def test_bad_usage_is_exit_status_two(argument):
    assert gbench(argument).returncode == 2


def test_a_wrong_result_is_an_error_and_the_others_go_on(tmp_path):
    """In a copy of the built tree, where a mutant has taken openmp-simple's place."""
    folder = FOLDERS["floyd-warshall"].relative_to(ROOT)
    shutil.copytree(ROOT / folder, tmp_path / folder)
    for part in ("backends", folder):
        shutil.copytree(BUILD / part, tmp_path / "build" / part)
    (tmp_path / "build/source-folder").write_text("..\n")
    program = shutil.copy(GBENCH, tmp_path / "build")
    mutant = ROOT / "tests/mutants/floyd-warshall/skipped-pivot.cpp"
    includes = [f"-I{ROOT}", f"-I{ROOT / folder}"]
    module = tmp_path / "build" / folder / "openmp-simple.cpp.so"
    flags = ["-std=c++20", "-shared", "-fPIC", "-fopenmp"]
    subprocess.run(["g++", *flags, *includes, mutant, "-o", module], check=True)

    right, wrong = benchmarks("/(seq|openmp-simple)/MINI", ONE_SAMPLE, status=1, program=program)
    assert right["real_time"] > 0 and "error_occurred" not in right
    assert wrong["error_occurred"] and wrong["error_message"].startswith("wrong: ")
