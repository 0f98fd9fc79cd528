"""Writes the tables of docs/performance.md from the files in results/.

Each table stands between `<!-- NAME -->` and `<!-- end -->`. With `--check` nothing is written, and
the exit status says whether the page is up to date.
"""

import json
import math
import re
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/performance.md"
DENSE = [
    "gemm",
    "2mm",
    "3mm",
    "doitgen",
    "symm",
    "syrk",
    "syr2k",
    "trmm",
    "correlation",
    "covariance",
]
FACTORISATIONS = ["cholesky", "lu", "ludcmp"]
TILED = ["gemm", "cholesky", "lu"]
MATRIX_VECTOR = ["atax", "bicg", "mvt", "gemver", "gesummv", "trisolv"]
ALGEBRA = [*DENSE, *MATRIX_VECTOR, *FACTORISATIONS, "gramschmidt", "durbin"]
TIME_STEPPED = ["jacobi-1d", "jacobi-2d", "heat-3d", "fdtd-2d", "adi", "seidel-2d"]
MEDLEY = ["deriche", "floyd-warshall", "nussinov"]
CONVOLUTIONS = ["convolution-2d", "convolution-3d"]
CLASSIC = ALGEBRA + TIME_STEPPED + MEDLEY
MACHINES = {"2 cores": "epyc-2", "16 cores": "h100"}
GPU_DATASETS = ["LARGE", "EXTRALARGE", "HUGE"]
OPERATIONS_AN_UPDATE = {
    "jacobi-1d": 3,
    "jacobi-2d": 5,
    "heat-3d": 15,
    "fdtd-2d": 11,
    "adi": 10,
    "seidel-2d": 9,
    "deriche": 15,
    "floyd-warshall": 2,
    "nussinov": 2,
    "convolution-2d": 18,
    "convolution-3d": 54,
}

Row = list[str]


class Runs:
    """The right results in some files. Of two on one case, the first in the files counts."""

    def __init__(self, pattern: str) -> None:
        self.results: list[dict[str, Any]] = [
            result
            for file in sorted((ROOT / "results").glob(pattern))
            for result in json.loads(file.read_text())["results"]
            if result["status"] == "ok"
        ]

    def find(self, kernel: str, variant: str, **fields: object) -> dict[str, Any] | None:
        """By default at LARGE, and on the most threads."""
        wanted = {"kernel": kernel, "variant": variant, "dataset": "LARGE", **fields}
        found = [result for result in self.results if wanted.items() <= result.items()]
        return max(found, key=lambda result: result["threads"] or 0, default=None)

    def seconds(self, kernel: str, variant: str, **fields: object) -> float:
        result = self.find(kernel, variant, **fields)
        return (
            float(result.get("device_seconds", result["seconds"])["median"]) if result else math.nan
        )

    def speed(self, kernel: str, ours: str, peer: str, **fields: object) -> float:
        return self.seconds(kernel, peer, **fields) / self.seconds(kernel, ours, **fields)


def digits(value: float) -> str:
    return f"{value:.{max(0, 2 - math.floor(math.log10(value))) if value >= 1 else 2}f}"


def times(ratio: float) -> str:
    return "" if math.isnan(ratio) else f"{digits(ratio)}×"


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{digits(seconds * scale)} {unit}"


def mean_and_least(ratios: list[float]) -> Row:
    return [times(geometric_mean(ratios)), times(min(ratios))] if ratios else ["", ""]


def gpu_algebra() -> list[Row]:
    runs = Runs("h100/gpu-*.json")
    rows = [
        ["Kernel", *(cell for name in GPU_DATASETS for cell in (name, "vs `cublas`", "vs simple"))]
    ]
    for kernel in ALGEBRA:
        row = [kernel]
        for dataset in GPU_DATASETS:
            row.append(duration(runs.seconds(kernel, "cuda", dataset=dataset, type="double")))
            row += [
                times(runs.speed(kernel, "cuda", peer, dataset=dataset, type="double"))
                for peer in ("cublas", "cuda-simple")
            ]
        rows.append(row)
    return rows


def gpu_dense() -> list[Row]:
    runs = Runs("h100/gpu-*.json")
    rows = [["Type and dataset", "Geometric mean", "Least", "Target"]]
    for type_name, target in (("double", "1.0×"), ("float", "0.9×")):
        for dataset in GPU_DATASETS[:2]:
            ratios = [
                runs.speed(kernel, "cuda", "cublas", dataset=dataset, type=type_name)
                for kernel in DENSE
            ]
            rows.append(
                [
                    f"{type_name}, {dataset}",
                    *mean_and_least(ratios),
                    f"{target}, none under 0.8×",
                ]
            )
    return rows


def gpu_stencils() -> list[Row]:
    runs = Runs("h100/gpu-*.json")
    rows = [["Kernel", "Dataset", "Time", "vs simple", "10⁹ updates/s", "Of the limit"]]
    for kernel, operations in OPERATIONS_AN_UPDATE.items():
        for dataset in GPU_DATASETS:
            result = runs.find(kernel, "cuda", dataset=dataset)
            assert result, f"{kernel} is missing at {dataset}"
            seconds = runs.seconds(kernel, "cuda", dataset=dataset)
            rows.append(
                [
                    kernel if dataset == GPU_DATASETS[0] else "",
                    dataset,
                    duration(seconds),
                    times(runs.speed(kernel, "cuda", "cuda-simple", dataset=dataset)),
                    digits(result["operations"] / operations / seconds / 1e9),
                    f"{result['share_of_limit']:.0%}",
                ]
            )
    return rows


def opencl() -> list[Row]:
    runs = Runs("h100/opencl.json")
    speeds = {
        kernel: runs.speed(kernel, "opencl", "cuda-simple") for kernel in CLASSIC + CONVOLUTIONS
    }
    cells = [
        [kernel, duration(runs.seconds(kernel, "opencl")), times(speed)]
        for kernel, speed in speeds.items()
    ]
    half = len(cells) // 2
    return [
        ["Kernel", "Time", "vs `cuda-simple`"] * 2,
        *(left + right for left, right in zip(cells[:half], cells[half:], strict=True)),
        ["Geometric mean", "", times(geometric_mean(speeds.values())), "Target", "", "1.5×"],
    ]


def cpu_means() -> list[Row]:
    dense, irregular = DENSE + FACTORISATIONS, [*TIME_STEPPED, *MEDLEY, "gramschmidt"]
    level, ahead = "1.0×, none under 0.75×", "none under 1.0×"
    groups = [
        ("Dense, cholesky, lu, ludcmp vs `blas`", "cpu-large", dense, "blas", level),
        ("The same vs OpenBLAS 0.3.26", "other-blas", dense, "blas", level),
        ("Matrix-vector vs `blas`", "cpu-large", MATRIX_VECTOR, "blas", ahead),
        ("The same vs OpenBLAS 0.3.26", "other-blas", MATRIX_VECTOR, "blas", ahead),
        (
            "Time steps, medley, gramschmidt vs simple",
            "cpu-large",
            irregular,
            "openmp-simple",
            "3×",
        ),
        ("The classic kernels vs `seq`", "cpu-large", CLASSIC, "seq", "10× on 2, 60× on 16"),
        ("The same vs Polly", "polly", CLASSIC, "seq", "3× on 2"),
    ]
    heads = (head for machine in MACHINES for head in (f"Mean, {machine}", "Least"))
    rows = [["Kernels at LARGE", *heads, "Target"]]
    for title, file, kernels, peer, target in groups:
        row = [title]
        for folder in MACHINES.values():
            runs = Runs(f"{folder}/{file}.json")
            ratios = (runs.speed(kernel, "openmp", peer) for kernel in kernels)
            row += mean_and_least([ratio for ratio in ratios if not math.isnan(ratio)])
        rows.append([*row, target])
    return rows


def cpu_kernels(runs: Runs, last_head: str, last_cell: Callable[[str], str]) -> list[Row]:
    rows = [["Kernel", "Time", "vs `seq`", "vs simple", "vs `blas`", last_head]]
    for kernel in CLASSIC + CONVOLUTIONS:
        speeds = (runs.speed(kernel, "openmp", peer) for peer in ("seq", "openmp-simple", "blas"))
        seconds = runs.seconds(kernel, "openmp")
        rows.append([kernel, duration(seconds), *map(times, speeds), last_cell(kernel)])
    return rows


def two_cores() -> list[Row]:
    runs, polly = Runs("epyc-2/cpu-large.json"), Runs("epyc-2/polly.json")
    return cpu_kernels(runs, "vs Polly", lambda kernel: times(polly.speed(kernel, "openmp", "seq")))


def sixteen_cores() -> list[Row]:
    runs = Runs("h100/cpu-large.json")

    def scaling(kernel: str) -> str:
        alone, *teams = (runs.seconds(kernel, "openmp", threads=n) for n in (1, 2, 4, 8, 16))
        return ", ".join(f"{alone / seconds:.1f}" for seconds in teams)

    return cpu_kernels(runs, "2, 4, 8, 16 threads vs 1", scaling)


def cpu_bandwidth() -> list[Row]:
    rows = [["At HUGE", *MATRIX_VECTOR]]
    for machine, folder in MACHINES.items():
        runs, row = Runs(f"{folder}/cpu-huge.json"), [machine]
        for kernel in MATRIX_VECTOR:
            result = runs.find(kernel, "openmp", dataset="HUGE")
            assert result, f"{kernel} is missing on {machine}"
            rate = result["compulsory_bytes"] / result["seconds"]["median"]
            row.append(f"{rate / 1e9:.0f} GB/s, {result['share_of_limit']:.0%}")
        rows.append(row)
    return rows


def cpu_closest() -> list[Row]:
    rows = [["Machine", "Dataset", "Closest kernel", "`openmp`", "Quicker peer", "Kernels behind"]]
    for machine, folder in MACHINES.items():
        runs = Runs(f"{folder}/cpu-*.json")
        for dataset in ("SMALL", "MEDIUM", "LARGE"):
            cases = []
            for kernel in CLASSIC + CONVOLUTIONS:
                ours, *peers = (
                    runs.seconds(kernel, variant, dataset=dataset)
                    for variant in ("openmp", "seq", "openmp-simple")
                )
                theirs = min(peer for peer in peers if not math.isnan(peer))
                cases.append((theirs / ours, kernel, ours, theirs))
            behind = sum(ours > max(1.05 * theirs, theirs + 5e-6) for *_, ours, theirs in cases)
            _, kernel, ours, theirs = min(cases)
            rows.append([machine, dataset, kernel, duration(ours), duration(theirs), str(behind)])
    return rows


def rank_speeds() -> list[Row]:
    rows = [["At EXTRALARGE", "Kernel", "`openmp`", "1 rank", "2 ranks"]]
    for machine, folder in MACHINES.items():
        runs = Runs(f"{folder}/ranks.json")
        for kernel in TILED:
            peer = runs.seconds(kernel, "openmp", dataset="EXTRALARGE")
            ours = (runs.seconds(kernel, "starpu", dataset="EXTRALARGE", ranks=n) for n in (1, 2))
            rows.append([machine, kernel, duration(peer), *(times(peer / each) for each in ours)])
    return rows


def rank_traffic() -> list[Row]:
    grids = {1: (1, 1), 2: (1, 2), 4: (2, 2), 9: (3, 3)}
    rows = [["Kernel at HUGE", "Ranks", "Sent, MB", "Formula, MB", "Memory a rank, MB"]]
    for result in Runs("epyc-2/traffic.json").results:
        (p, q), sizes = grids[result["ranks"]], result["sizes"]
        elements = (
            sizes["NK"] * ((q - 1) * sizes["NI"] + (p - 1) * sizes["NJ"])
            if result["kernel"] == "gemm"
            else (p + q - 2) * sizes["N"] ** 2 / 2
        )
        amounts = (result["bytes_sent"], 8 * elements, result["rank_memory_bytes"])
        rows.append([result["kernel"], f"{p} × {q}", *(f"{it / 1e6:.0f}" for it in amounts)])
    return rows


def markdown(rows: list[Row]) -> str:
    rule = "|---|" + "---:|" * (len(rows[0]) - 1)
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([head, rule, *body])


def main() -> int:
    makers: list[Callable[[], list[Row]]] = [
        gpu_algebra,
        gpu_dense,
        gpu_stencils,
        opencl,
        cpu_means,
        cpu_bandwidth,
        cpu_closest,
        two_cores,
        sixteen_cores,
        rank_speeds,
        rank_traffic,
    ]
    tables = {maker.__name__: markdown(maker()) for maker in makers}
    old = PAGE.read_text()
    new = re.sub(
        r"(<!-- (\w+) -->).*?(<!-- end -->)",
        lambda place: f"{place[1]}\n{tables[place[2]]}\n{place[3]}",
        old,
        flags=re.DOTALL,
    )
    if sys.argv[1:] == ["--check"]:
        return int(new != old)
    PAGE.write_text(new)
    return 0


if __name__ == "__main__":
    sys.exit(main())
