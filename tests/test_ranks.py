"""The starpu variants, on real MPI ranks."""

import json
import os
import signal
import subprocess

import pytest

from product import BUILD, FOLDERS, PROGRAM, by_variant, polybench, results
from test_faulty_variants import is_alive, wait_until

pytestmark = pytest.mark.skipif(
    not (BUILD / "backends/starpu.so").exists(), reason="StarPU-MPI is not installed"
)
STARPU = ["--variant", "starpu", "--threads", 1]
MPIRUN = "mpirun --oversubscribe --allow-run-as-root"
# No tile divides these.
SIZES = {"gemm": "NI=500,NJ=530,NK=470", "lu": "N=1000", "cholesky": "N=1000"}


def bytes_in_formula(kernel, sizes, grid_rows, grid_cols):
    if kernel == "gemm":
        return 8 * sizes["NK"] * ((grid_cols - 1) * sizes["NI"] + (grid_rows - 1) * sizes["NJ"])
    return 8 * (grid_rows + grid_cols - 2) * sizes["N"] ** 2 / 2


@pytest.mark.parametrize("kernel", SIZES)
def test_one_two_and_four_ranks_are_right_and_send_what_the_formula_says(kernel):
    options = ["--size", SIZES[kernel], "--ranks", "1,2,4", "--knob", "tile=96", "--repeat", 1]
    found = results("run", kernel, *STARPU, *options)
    assert [(r["ranks"], r["status"], r["reference"]) for r in found] == [
        (ranks, "ok", "residual") for ranks in (1, 2, 4)
    ]
    for result, grid in zip(found, [(1, 1), (1, 2), (2, 2)], strict=True):
        expected = bytes_in_formula(kernel, result["sizes"], *grid)
        # The formula leaves out the tiles on the diagonal, which are 96 / 1000 of a triangle.
        assert result["bytes_sent"] == pytest.approx(expected, rel=0 if kernel == "gemm" else 0.1)


def test_the_memory_of_a_rank_falls_with_their_number():
    options = ["--size", "NI=3000,NJ=100,NK=3000", "--ranks", "1,4", "--repeat", 1]
    one, four = (r["rank_memory_bytes"] for r in results("run", "gemm", *STARPU, *options))
    matrix = 8 * 3000**2
    assert one - four > 0.6 * matrix


def planted(folder, kernel, name, old, new):
    source = (FOLDERS[kernel] / "starpu.cpp").read_text()
    assert old in source
    headers = "#include <csignal>\n#include <cstdio>\n#include <unistd.h>\n"
    (folder / f"{name}.cpp").write_text(headers + source.replace(old, new))
    return folder / f"{name}.cpp"


END = "    ranks.end_step();\n  }\n"


@pytest.mark.parametrize("kernel", SIZES)
def test_one_slightly_wrong_cell_in_one_tile_fails_the_check(kernel, tmp_path):
    matrix = "C" if kernel == "gemm" else "A"
    spoil = f'ranks.submit("spoil", 0, [](auto a) {{ a[5][7] += 1e-9; }}, {matrix}(3, 1));'
    file = planted(tmp_path, kernel, "spoilt", END, f"{END}if ({matrix}.rows() > 3) {spoil}")
    options = ["--size", SIZES[kernel], "--ranks", 4, "--threads", 1, "--knob", "tile=96"]
    [result] = results("run", kernel, *options, "--variant", "spoilt", "--with", file, status=1)
    assert result["status"] == "wrong" and "seconds" not in result
    assert "leaves a residual" in result["reason"] and "trial case" not in result["reason"]


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    """A gemm whose last rank does what TROUBLE says. Each rank leaves its process id in IDS."""
    start = "  for (Index k = 0; k < A.cols(); k++) {"
    trouble = """
      if (chdir(getenv("IDS")) == 0) fclose(fopen(std::to_string(getpid()).c_str(), "w"));
      if (starpu_mpi_world_rank() == starpu_mpi_world_size() - 1) {
        const std::string trouble = getenv("TROUBLE");
        if (trouble == "crash") raise(SIGSEGV);
        if (trouble == "kill") raise(SIGKILL);
        if (trouble == "exit") _exit(0);
        if (trouble == "throw") throw std::runtime_error("a planted fault");
        if (trouble == "slow") usleep(300'000);
        while (trouble == "hang") pause();
      }
    """
    file = planted(tmp_path_factory.mktemp("troubled"), "gemm", "troubled", start, trouble + start)
    return [
        "run",
        "gemm",
        "--dataset",
        "MEDIUM",
        "--ranks",
        "2",
        "--variant",
        "troubled",
        "--with",
        file,
    ]


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        ("crash", "crashed: Segmentation fault"),
        ("kill", "killed"),
        ("exit", "before they had finished"),
        ("throw", "rank 1: a planted fault"),
        ("hang", "timed out"),
    ],
)
def test_a_rank_that_dies_fails_the_result_and_leaves_nothing(troubled, tmp_path, trouble, reason):
    environment = {**os.environ, "TROUBLE": trouble, "IDS": str(tmp_path)}
    limit = 3 if trouble == "hang" else 600
    [result] = results(*troubled, "--timeout", limit, status=1, env=environment, timeout=200)
    assert result["status"] == "failed" and reason in result["reason"]
    ids = [file.name for file in tmp_path.iterdir()]
    assert ids and not any(map(is_alive, ids))


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_no_rank_outlives_the_run(troubled, tmp_path, ending):
    environment = {**os.environ, "TROUBLE": "hang", "IDS": str(tmp_path)}
    with subprocess.Popen([PROGRAM, *troubled, "--timeout", "600"], env=environment) as run:
        wait_until(lambda: len(list(tmp_path.iterdir())) == 2)
        run.send_signal(ending)
    wait_until(lambda: not any(is_alive(file.name) for file in tmp_path.iterdir()))


def test_the_time_is_that_of_the_slowest_rank(troubled, tmp_path):
    environment = {**os.environ, "TROUBLE": "slow", "IDS": str(tmp_path)}
    [result] = results(*troubled, "--repeat", 2, env=environment)
    assert min(result["seconds"]["samples"]) >= 0.3


def test_each_rank_keeps_its_own_models_for_later_runs(tmp_path):
    options = ["--dataset", "MEDIUM", "--ranks", 2, "--repeat", 1]
    homes = {"STARPU_HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    for _ in range(2):
        results("run", "gemm", *STARPU, *options, env=os.environ | homes)
        models = tmp_path.rglob("polybench-gemm-double*")
        assert sorted(model.relative_to(tmp_path).parts[1] for model in models) == ["0", "1"]


def test_a_launcher_of_the_user_starts_the_ranks(tmp_path):
    options = ["run", "lu", *STARPU, "--dataset", "MINI", "--repeat", 1, "--ranks", 2]
    launcher = tmp_path / "my launcher"
    launcher.write_text(f'#!/bin/sh\necho Welcome\nexec {MPIRUN} "$@"\n')
    launcher.chmod(0o755)
    [result] = results(*options, "--launcher", f"'{launcher}' -np {{ranks}}")
    assert result["ranks"] == 2 and "Welcome" in result["printed"]

    [result] = results(*options, "--launcher", "env RANKS={ranks}", status=1)
    assert "an MPI job of 1, not of 2 ranks" in result["reason"]
    missing = polybench(*options, "--launcher", "no-such-launcher")
    assert missing.returncode == 2 and "'no-such-launcher' was not found" in missing.stderr


def test_what_ranks_cannot_do_is_skipped_with_the_reason():
    options = ["run", "lu", "--variant", "starpu", "--ranks", 2]
    [result] = results(*options, "--size", "N=10000000", status=77)
    assert "the ranks on one host need 800 TB" in result["reason"]
    [result] = results(*options, "--in-process", status=77)
    assert "leave out --in-process" in result["reason"]
    [result] = results(*options, "--dataset", "MINI", "--threads", 4000, status=77)
    assert "use more ranks" in result["reason"]


def test_ranks_are_no_reference():
    options = ["--dataset", "MINI", "--variant", "seq", "--reference", "starpu"]
    assert by_variant(results("check", "lu", *options))["seq"]["reference"] == "seq"


def test_resuming_tells_rank_counts_apart(tmp_path):
    file = tmp_path / "ranks.json"
    options = ["run", "lu", *STARPU, "--dataset", "MINI", "--repeat", 1, "-o", file, "--resume"]
    assert polybench(*options, "--ranks", 1).returncode == 0
    done = polybench(*options, "--ranks", "1,2")
    assert "kept 1 of 2" in done.stderr and "starpu (2 ranks × 1 thread)" in done.stdout
    assert [result["ranks"] for result in json.loads(file.read_text())["results"]] == [1, 2]
