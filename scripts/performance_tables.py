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
WITH_LIBRARY = DENSE + MATRIX_VECTOR + FACTORISATIONS
ALGEBRA = [*WITH_LIBRARY, "gramschmidt", "durbin"]
TIME_STEPPED = ["jacobi-1d", "jacobi-2d", "heat-3d", "fdtd-2d", "adi", "seidel-2d"]
MEDLEY = ["deriche", "floyd-warshall", "nussinov"]
CONVOLUTIONS = ["convolution-2d", "convolution-3d"]
CLASSIC = ALGEBRA + TIME_STEPPED + MEDLEY
MACHINES = {"2 cores": "epyc-2", "16 cores": "h100"}
GPU_DATASETS = ["LARGE", "HUGE"]
GPU_FOLDER = "h100"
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
    if math.isnan(seconds):
        return ""
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{digits(seconds * scale)} {unit}"


def mean_and_least(ratios: list[float]) -> Row:
    return [times(geometric_mean(ratios)), times(min(ratios))] if ratios else ["", ""]


def drawn_cases(
    file: str, variant: str, peer: str, kernels: list[str], **fields: str
) -> list[tuple[float, str, float, float]]:
    """Each case's speed against the peer, its name, and the two times. The slowest comes first."""
    runs, cases = Runs(file), []
    for result in runs.results:
        is_ours = {"variant": variant, **fields}.items() <= result.items()
        if not is_ours or result["kernel"] not in kernels:
            continue
        case = {key: result[key] for key in ("dataset", "sizes", "type")}
        ours, theirs = (runs.seconds(result["kernel"], name, **case) for name in (variant, peer))
        sizes = ",".join(f"{name}={size}" for name, size in result["sizes"].items())
        assert not math.isnan(theirs), f"{peer} is missing for {result['kernel']} {sizes}"
        cases.append((theirs / ours, f"{result['kernel']} `{sizes}`", ours, theirs))
    return sorted(cases)


def drawn_gpu_cases(type_name: str) -> list[tuple[float, str, float, float]]:
    return drawn_cases(
        f"{GPU_FOLDER}/gpu-shapes.json", "cuda", "cublas", WITH_LIBRARY, type=type_name
    )


def gpu_means() -> list[Row]:
    types = ("double", "float")
    rows = [
        ["`cuda` vs `cublas`", *(head for name in types for head in (f"Mean in {name}", "Worst"))]
    ]
    drawn = ([speed for speed, *_ in drawn_gpu_cases(name)] for name in types)
    rows.append(["Drawn shapes", *(cell for speeds in drawn for cell in mean_and_least(speeds))])
    for dataset in ("MEDIUM", *GPU_DATASETS):
        runs, row = (
            Runs(f"{GPU_FOLDER}/gpu-{dataset.lower()}.json"),
            [f"The dense kernels at {dataset}"],
        )
        for name in types:
            speeds = (
                runs.speed(kernel, "cuda", "cublas", dataset=dataset, type=name) for kernel in DENSE
            )
            row += mean_and_least([speed for speed in speeds if not math.isnan(speed)])
        rows.append(row)
    return rows


def gpu_slowest() -> list[Row]:
    cases = sorted((case, name) for name in ("double", "float") for case in drawn_gpu_cases(name))
    return [
        ["Case", "Type", "`cuda`", "`cublas`", "Speed"],
        *(
            [case, name, duration(ours), duration(theirs), times(speed)]
            for (speed, case, ours, theirs), name in cases[:5]
        ),
    ]


def gpu_kernels(kernels: list[str], head: str, cell: Callable[[Runs, str, str], str]) -> list[Row]:
    large, huge = (Runs(f"{GPU_FOLDER}/gpu-{name.lower()}.json") for name in GPU_DATASETS)
    rows = [["Kernel", "LARGE", head, "vs simple", "HUGE", head]]
    for kernel in kernels:
        rows.append(
            [
                kernel,
                duration(large.seconds(kernel, "cuda")),
                cell(large, kernel, "LARGE"),
                times(large.speed(kernel, "cuda", "cuda-simple")),
                duration(huge.seconds(kernel, "cuda", dataset="HUGE")),
                cell(huge, kernel, "HUGE"),
            ]
        )
    return rows


def gpu_algebra() -> list[Row]:
    def speed(runs: Runs, kernel: str, dataset: str) -> str:
        return times(runs.speed(kernel, "cuda", "cublas", dataset=dataset, type="double"))

    return gpu_kernels(ALGEBRA, "vs `cublas`", speed)


def gpu_stencils() -> list[Row]:
    def rate(runs: Runs, kernel: str, dataset: str) -> str:
        result = runs.find(kernel, "cuda", dataset=dataset)
        if not result:
            return ""
        updates = result["operations"] / OPERATIONS_AN_UPDATE[kernel]
        return digits(updates / runs.seconds(kernel, "cuda", dataset=dataset) / 1e9)

    return gpu_kernels(list(OPERATIONS_AN_UPDATE), "10⁹ updates/s", rate)


def opencl() -> list[Row]:
    runs = Runs(f"{GPU_FOLDER}/gpu-large.json")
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
        ["Geometric mean", "", times(geometric_mean(speeds.values())), "", "", ""],
    ]


def offload() -> list[Row]:
    runs, with_gcc = Runs("h200/offload.json"), Runs("h200/offload-gcc.json")
    columns = [(runs, "openmp-target"), (with_gcc, "openmp-target"), (runs, "openacc")]
    speeds = {
        kernel: [run.speed(kernel, variant, "cuda-simple") for run, variant in columns]
        for kernel in CLASSIC + CONVOLUTIONS
    }
    speeds["Geometric mean"] = [geometric_mean(each) for each in zip(*speeds.values(), strict=True)]
    return [
        ["Speed vs `cuda-simple`", "OpenMP, clang", "OpenMP, GCC", "OpenACC, GCC"],
        *(
            [name, *(times(ratio) if ratio >= 0.1 else f"{ratio:.3f}×" for ratio in ratios)]
            for name, ratios in speeds.items()
        ),
    ]


def frameworks() -> list[Row]:
    runs, kernels = Runs("h100/python.json"), ["gemm", "atax", "jacobi-2d"]

    def cell(kernel: str, variant: str) -> str:
        result = runs.find(kernel, variant)
        return duration(result["seconds"]["median"]) if result else ""

    variants = ["cuda", "cublas", "cupy", "torch", "jax", "triton", "numpy", "numba"]
    rows = ([f"`{name}`", *(cell(kernel, name) for kernel in kernels)] for name in variants)
    return [["Variant", *kernels], *rows]


def cpu_libraries() -> list[Row]:
    many, two = Runs("xeon-16/dense.json"), Runs("xeon-16/dense-two-cores.json")
    kernels = DENSE + FACTORISATIONS
    columns = [
        [runs.speed(kernel, "openmp", peer) for kernel in kernels]
        for runs, peer in ((many, "mkl"), (many, "blas"), (two, "mkl"))
    ]
    rows = [["Kernel", "16 cores", "vs `mkl`", "vs `blas`", "2 cores vs `mkl`"]]
    for kernel, *speeds in zip(kernels, *columns, strict=True):
        rows.append([kernel, duration(many.seconds(kernel, "openmp")), *map(times, speeds)])
    return [*rows, ["Geometric mean", "", *(times(geometric_mean(each)) for each in columns)]]


def cpu_stencils() -> list[Row]:
    runs = Runs("xeon-16/stencils.json")
    rows = [["Kernel", "16 threads", "vs 8 threads", "vs simple"]]
    for kernel in TIME_STEPPED:
        half, whole = (runs.seconds(kernel, "openmp", threads=count) for count in (8, 16))
        simple = runs.speed(kernel, "openmp", "openmp-simple")
        if not math.isnan(whole):
            rows.append([kernel, duration(whole), times(half / whole), times(simple)])
    return rows


def against_faster_library() -> list[tuple[float, str, float, float]]:
    """Of each drawn case on the Xeon, the comparison in which `openmp` does worse."""
    both = (
        case
        for peer in ("blas", "mkl")
        for case in drawn_cases("xeon-16/cpu-shapes.json", "openmp", peer, WITH_LIBRARY)
    )
    return sorted({case[1]: case for case in sorted(both, reverse=True)}.values())


def cpu_shapes() -> list[Row]:
    others = [kernel for kernel in CLASSIC + CONVOLUTIONS if kernel not in WITH_LIBRARY]
    epyc = "epyc-2/cpu-shapes.json"
    comparisons = [
        ("Xeon", "the faster of `mkl` and `blas`", against_faster_library()),
        ("EPYC", "`blas`", drawn_cases(epyc, "openmp", "blas", WITH_LIBRARY)),
        ("EPYC", "`openmp-simple`", drawn_cases(epyc, "openmp", "openmp-simple", others)),
    ]
    rows = [["Machine", "`openmp` vs", "Cases", "Mean", "Worst", "The worst case"]]
    for machine, peer, cases in comparisons:
        speeds = [speed for speed, *_ in cases]
        rows.append([machine, peer, str(len(cases)), *mean_and_least(speeds), cases[0][1]])
    return rows


def cpu_means() -> list[Row]:
    irregular = [*TIME_STEPPED, *MEDLEY, "gramschmidt"]
    groups = [
        ("Matrix-vector kernels vs `blas`", "cpu-large", MATRIX_VECTOR, "blas"),
        ("Time steps, medley, gramschmidt vs simple", "cpu-large", irregular, "openmp-simple"),
        ("The classic kernels vs `seq`", "cpu-large", CLASSIC, "seq"),
        ("The classic kernels vs Polly", "polly", CLASSIC, "seq"),
    ]
    heads = (head for machine in MACHINES for head in (f"Mean, {machine}", "Worst"))
    rows = [["At LARGE", *heads]]
    for title, file, kernels, peer in groups:
        row = [title]
        for folder in MACHINES.values():
            runs = Runs(f"{folder}/{file}.json")
            ratios = (runs.speed(kernel, "openmp", peer) for kernel in kernels)
            row += mean_and_least([ratio for ratio in ratios if not math.isnan(ratio)])
        rows.append(row)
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
        gpu_means,
        gpu_slowest,
        gpu_algebra,
        gpu_stencils,
        opencl,
        offload,
        frameworks,
        cpu_shapes,
        cpu_means,
        cpu_libraries,
        cpu_stencils,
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
