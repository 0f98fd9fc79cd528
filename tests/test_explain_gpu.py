"""`explain` names each planted fault and bottleneck of CUDA code first."""

import re
import shutil
import subprocess
from itertools import pairwise

import pytest

from product import FOLDERS, PROGRAM, ROOT, has_gpu, results
from test_explain_faults import HERE, explanations

needs_ncu = pytest.mark.skipif(not shutil.which("ncu"), reason="ncu is not installed")
pytestmark = pytest.mark.skipif(not has_gpu(), reason="there is no NVIDIA GPU")

VARIANT = """#include "cuda/variant.cuh"
#include "polybench_phase.h"
#include "problem.hpp"
using P = Atax<double>;
__global__ void dots(P p, double* tmp) {
  const Index i = blockIdx.x, n = p.A.cols();
  const int x = threadIdx.x;
  __shared__ double part[256];
  double sum = 0;
  for (Index j = x; j < n; j += blockDim.x) sum += p.A[i][j] * p.x[j];
  part[x] = sum;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (x < half) part[x] += part[x + half];
  }
  if (x == 0) tmp[i] = part[0];
}
__global__ void adds(P p, double* tmp, Index top) {
  const Index j = cuda::global_x(), first = top + blockIdx.y * 32;
  if (j >= p.A.cols()) return;
  double total = 0;
  for (Index i = first; i < first + 32 && i < p.A.rows(); i++) total += p.A[i][j] * tmp[i];
  atomicAdd(&p.y[j], total);
}
void planted(P p, cuda::Context& gpu) {
  const Index m = p.A.rows(), n = p.A.cols();
  double* tmp = gpu.scratch<double>(m).data();
  POLYBENCH_PHASE("dots");
  dots<<<m, 256>>>(p, tmp);
  POLYBENCH_PHASE("adds");
  cudaMemsetAsync(p.y.data(), 0, n * sizeof(double));
  adds<<<dim3(cuda::blocks(n, 256), cuda::blocks(m, 32)), 256>>>(p, tmp, 0);
}
POLYBENCH_VARIANT(cuda, planted);
"""
DOT = "sum += p.A[i][j] * p.x[j];"
ADDS = "adds<<<dim3(cuda::blocks(n, 256), cuda::blocks(m, 32)), 256>>>(p, tmp, 0);"
ROW_BY_ROW = "for (Index i = 0; i < m; i += 32) { adds<<<cuda::blocks(n, 256), 256>>>(p, tmp, i); }"

# name: (kind, {old text: new text})
FAULTS = {
    "past-the-end": (
        "out-of-bounds",
        {
            "j < n; j += blockDim.x) " + DOT: (
                "j <= n; j += blockDim.x) sum += p.x[j] * (j < n ? p.A[i][j] : 0 * sum);" + HERE
            )
        },
    ),
    "past-shared": (
        "out-of-bounds",
        {"part[x] = sum;": "part[x] = sum; part[x + 200 * n] = 0;" + HERE},
    ),
    "no-barrier": (
        "data-race",
        {"__syncthreads();": "", "part[x + half];": "part[x + half];" + HERE},
    ),
    "own-memory": (
        "unset-read",
        {
            "gpu.scratch<double>(m).data();": "nullptr; cudaMalloc(&tmp, m * 8);",
            "tmp[i] = part[0];": "tmp[i] += part[0];" + HERE,
        },
    ),
    "huge-block": ("failed-call", {"dots<<<m, 256>>>": "dots<<<m, 2048>>>"}),
    "lost-updates": ("global-race", {"atomicAdd(&p.y[j], total);": "p.y[j] += total;"}),
}
BOTTLENECKS = {
    "small-blocks": {"dots<<<m, 256>>>": "dots<<<m, 4>>>", ADDS: ADDS.replace("256", "4")},
    "bank-conflicts": {
        "part[256];": "part[256]; __shared__ volatile double pad[256 * 16];",
        DOT: "{ pad[16 * x] = p.A[i][j]; "
        "for (int k = 0; k < 8; k++) sum += pad[16 * x] * p.x[j] / 8; }" + HERE,
    },
    "divergence": {
        DOT: (
            "{ double a = p.A[i][j]; if (x % 32 == i % 32) "
            "for (int k = 0; k < 99; k++) a *= blockDim.x / 256.0; "
            "sum += a * p.x[j]; }" + HERE
        )
    },
    "spills": {
        DOT: (
            "{ double own[24]; for (int k = 0; k < 24; k++) own[k] = p.x[j] * (k + 1); "
            "sum += p.A[i][j] * own[(n + i) & 15] / (((n + i) & 15) + 1); }" + HERE
        )
    },
    "occupancy": {
        "dots<<<m, 256>>>": (
            "cudaFuncSetAttribute(dots, cudaFuncAttributeMaxDynamicSharedMemorySize, "
            "gpu.shared_bytes_per_block() - 4096); "
            "dots<<<m, 64, gpu.shared_bytes_per_block() - 4096>>>"
        )
    },
    "synchronisation": {ADDS: ROW_BY_ROW.replace("}", "cudaDeviceSynchronize(); }")},
    "launch-overhead": {
        "const Index i = blockIdx.x,": "const Index i = row,",
        "dots(P p, double* tmp)": "dots(P p, double* tmp, Index row)",
        "dots<<<m, 256>>>(p, tmp)": "for (Index i = 0; i < m; i++) dots<<<1, 256>>>(p, tmp, i)",
    },
    "copies": {
        ADDS: ADDS
        + (
            " static void* host = malloc(1 << 26); "
            "cudaMemcpy(host, p.A.data(), m * n * 8, cudaMemcpyDeviceToHost);"
        )
    },
    "allocation": {
        "gpu.scratch<double>(m).data();": "nullptr; cudaMalloc(&tmp, m * n * 8);",
        ADDS: ADDS + " cudaFree(tmp);",
    },
}
IDLE_KINDS = {"synchronisation", "allocation"}


def write(folder, name, changes):
    text = VARIANT
    for old, new in changes.items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    (folder / f"{name}.cu").write_text(text)
    return folder / f"{name}.cu"


def assert_is_named_first(kind, file, *options, status):
    found = explanations("atax", *options, "--with", file, status=status)[file.stem]
    if kind in IDLE_KINDS and "Another process used the GPU" in " ".join(found["not_tried"]):
        pytest.skip("another process used the GPU, so its idle time says nothing")
    first = found["findings"][0]
    assert (first["kind"], first["is_fault"]) == (kind, status == 1)
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if line.endswith(HERE):
            assert (first["file"], first["line"]) == (str(file), number)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_first(tmp_path, name):
    kind, changes = FAULTS[name]
    options = ["--only", "faults", "--dataset", "MEDIUM"]
    assert_is_named_first(kind, write(tmp_path, name, changes), *options, status=1)


@needs_ncu
@pytest.mark.parametrize("kind", BOTTLENECKS)
def test_a_bottleneck_is_named_first(tmp_path, kind):
    file = write(tmp_path, kind, BOTTLENECKS[kind])
    assert_is_named_first(kind, file, "--only", "speed", status=0)


def test_each_launch_is_listed_with_its_phase_and_drawn(tmp_path):
    file, page = write(tmp_path, "mine", {}), tmp_path / "page.html"
    options = ["--size", "M=4000,N=4000", "--report", page]
    found = explanations("atax", *options, "--with", file, status=0)["mine"]
    works = {work["name"]: work for work in found["works"]}
    assert {name: work["count"] for name, work in works.items()} == {
        "dots": 1,
        "cudaMemset": 1,
        "adds": 1,
    }
    assert (works["dots"]["blocks"], works["dots"]["threads"]) == (4000, 256)
    assert works["cudaMemset"]["bytes"] == 8 * 4000
    order = [found["works"][event["work"]]["name"] for event in found["timeline"]]
    assert order == ["dots", "cudaMemset", "adds"]
    assert [phase["name"] for phase in found["phases"]] == ["dots", "adds"]
    assert found["phases"][0]["seconds"] == pytest.approx(works["dots"]["seconds"], rel=1e-3)
    assert "The GPU in one run" in page.read_text()


@needs_ncu
def test_phases_are_nvtx_ranges(tmp_path):
    file = write(tmp_path, "mine", {})
    # Only one profiler at a time gets the counters, so it takes the lock that the product takes.
    ncu = [
        "flock",
        "--close",
        shutil.which("ncu"),
        "ncu",
        "--clock-control=none",
        "--nvtx",
        "--nvtx-include=adds/",
        "--metrics=launch__grid_size",
    ]
    check = ["check", "atax", "--dataset=MINI", "--variant=mine", "--in-process", "--with", file]
    output = subprocess.run([*ncu, PROGRAM, *check], capture_output=True, text=True).stdout
    assert set(re.findall(r'Profiling "(\w+)', output)) == {"adds"}


@needs_ncu
def test_counters_are_summed_over_the_launches_of_one_run(tmp_path):
    events = "sm__ctas_launched,sm__no_such_thing.sum,sm__ctas_launched.avg,PAPI_TOT_INS"
    options = ["--size", "M=64,N=512", "--variant", "mine", "--counters", events]
    [result] = results("run", "atax", *options, "--with", write(tmp_path, "mine", {}))
    launched, *others = (result["counters"][event] for event in events.split(","))
    assert launched["total"] == 64 + 2 * 2
    assert all("total" not in other and other["reason"] for other in others)


def test_the_file_stays_confined_under_the_tools(tmp_path):
    (tmp_path / "private").mkdir()
    (secret := tmp_path / "private/secret").write_text("marks")
    prying = f'if (fopen("{secret}", "r") || fopen("{secret}.copy", "w")) abort(); dots<<<'
    file = write(tmp_path, "mine", {"dots<<<": prying, "using P": "#include <cstdio>\nusing P"})
    found = explanations("atax", "--dataset", "MEDIUM", "--with", file, status=0)["mine"]
    assert "compute-sanitizer saw no" in " ".join(found["passed"])
    assert "did not get to" not in " ".join(found["not_tried"])


LADDERS = {
    folder.name: sorted(folder.glob("*.cu")) for folder in (ROOT / "examples/cuda").iterdir()
}


@pytest.mark.parametrize("kernel", sorted(LADDERS))
def test_every_step_of_a_ladder_is_right(kernel):
    names = [step.stem for step in LADDERS[kernel]]
    found = results("check", kernel, "--variant", ",".join(names), "--with", *LADDERS[kernel])
    assert {result["variant"] for result in found if result["status"] == "ok"} >= set(names[:4])


@needs_ncu
@pytest.mark.full
@pytest.mark.parametrize(
    ("step", "next_step"),
    [pair for kernel in sorted(LADDERS) for pair in pairwise(LADDERS[kernel])],
    ids=lambda step: f"{step.parent.name}/{step.stem}",
)
def test_each_step_is_told_what_the_next_removes(step, next_step):
    [removed] = re.findall(r"^// Removes: ([a-z-]+)\.", next_step.read_text())
    if (
        results(
            "check",
            step.parent.name,
            "--dataset=MINI",
            "--variant",
            next_step.stem,
            "--with",
            next_step,
        )[0]["status"]
        == "skipped"
    ):
        pytest.skip("this GPU cannot run the next step")
    findings = explanations(step.parent.name, "--only", "speed", "--with", step, status=0)
    assert findings[step.stem]["findings"][0]["kind"] == removed


@pytest.mark.full
@pytest.mark.parametrize("kernel", FOLDERS)
def test_no_built_in_variant_has_a_fault(kernel):
    options = ["--dataset", "SMALL", "--only", "faults", "--variant", "cuda-simple,cuda"]
    found = explanations(kernel, *options, status=0)
    assert [len(explanation["passed"]) for explanation in found.values()] == [1, 1]
