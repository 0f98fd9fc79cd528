"""Results files whose right answers are known, with a GPU that need not be there."""

import json
import random

from polybench_lab.report.command_line import main
from product import FOLDERS

CEILINGS = {
    "cpu": {"bytes_per_second": 1e11, "operations_per_second": {"double": 1e12}},
    "cuda": {"bytes_per_second": 3e12, "operations_per_second": {"double": 3e13}},
}


def timing(median, count=9, spread=0.02):
    samples = [median * (1 + spread * (2 * i + 1 - count) / count) for i in range(count)]
    return {"median": median, "low": None, "high": None, "samples": samples}


def result(variant="seq", seconds=1e-3, n=100, count=9, spread=0.02, **fields):
    record = {
        "kernel": "atax",
        "variant": variant,
        "type": "double",
        "sizes": {"N": n},
        "seed": 1,
        "compiled_with": "gcc -O3",
        "operations": 4 * n * n,
        "compulsory_bytes": 8 * n * n,
        "status": "ok",
        "reason": "",
    } | fields
    return record | (
        {"seconds": timing(seconds, count, spread)} if record["status"] == "ok" else {}
    )


def on_gpu(variant, seconds, copy_in, copy_out, **fields):
    return result(
        variant,
        seconds,
        backend="cuda",
        device_seconds=timing(0.8 * seconds),
        copy_in_seconds=timing(copy_in, 3),
        copy_out_seconds=timing(copy_out, 3),
        **fields,
    )


def write(path, results, **machine):
    usual = {"cpu": "Some CPU", "cpus": 4, "gpus": {"cuda": {"name": "Some GPU"}}}
    path.write_text(json.dumps({"format": 1, "machine": usual | machine, "results": results}))
    return path


def script(*arguments):
    """Runs a command in this process, which saves a second of imports each time."""
    return main([str(argument) for argument in arguments])


KERNELS = sorted(FOLDERS)
COMPILER_MESSAGE = "does not compile:\n" + "".join(
    f"atax.cpp:{line}:5: error: 'tmp' was not declared in <this> scope\n" for line in range(10, 40)
)


def student_run():
    """`mine` is the fastest on the CPU. With its copies, the GPU pays only on gemm at LARGE."""
    results = []
    for kernel, work, on_card in (("atax", 4e-3, 40), ("gemm", 0.9, 900), ("jacobi-2d", 0.01, 30)):
        for dataset, n, scale in (("MEDIUM", 400, 0.001), ("LARGE", 2000, 1)):
            case, seq = {"kernel": kernel, "dataset": dataset, "n": n}, work * scale
            results += [
                result("seq", seq, **case),
                result("openmp-simple", seq / 2.5, threads=4, **case),
                *(result("mine", seq / (2 * t**0.8), threads=t, **case) for t in (1, 2, 4)),
                on_gpu("cuda", seq / on_card + 1e-5, 3e-3 * scale**0.3, 1e-3 * scale**0.3, **case),
            ]
    return results


def class_of_sixty():
    """The last student is the fastest. Every ninth is wrong, and every fourteenth fails."""
    results = [result("seq", 0.04, dataset="LARGE")]
    results.append(result("openmp-simple", 0.012, dataset="LARGE", threads=4))
    for number in range(1, 61):
        name = f"submissions/student-{number:02}/atax.cpp"
        fields = {"dataset": "LARGE", "threads": 4, "spread": 0.02 + number % 5 / 50}
        if number == 7:
            name = "submissions/María-José de la Fuente y Fernández-Ordóñez_2026_late/atax.cpp"
        if number % 9 == 0:
            fields |= {"status": "wrong", "reason": "y[17] is 0.25, and should be 3.75"}
        elif number % 14 == 0:
            fields |= {"status": "failed", "reason": COMPILER_MESSAGE}
        elif number % 25 == 0:
            fields["notes"] = {"disturbed": "the machine was busy during the samples"}
        results.append(result(name, 0.08 / 1.06**number, **fields))
    return results


def eight_toolchains():
    """On 32 kernels. Four kernels lack a time of some toolchain."""
    speeds = {"gcc": 1, "clang": 1.1, "graphite": 1.2, "polly": 4, "pluto": 6}
    speeds |= {"ppcg-openmp": 3, "diamond": 5, "icx": 1.5}
    gaps = {(3, "pluto"): "wrong", (11, "polly"): "failed", (11, "diamond"): "failed"}
    gaps |= {(20, "graphite"): "wrong", (27, "ppcg-openmp"): "skipped"}
    chance = random.Random(1)
    results = []
    for number, kernel in enumerate(KERNELS[:32]):
        case = {"kernel": kernel, "dataset": "LARGE"}
        results.append(result("seq", 1, **case))
        ease = chance.uniform(-0.4, 1.9)
        for name, speed in speeds.items():
            fields = {"toolchain": name, "status": gaps.get((number, name), "ok")}
            fields["threads"] = 8 if speed > 2 else None
            if (number, name) == (5, "polly"):
                fields["notes"] = {"corrected": "its clock was behind the judge's"}
            seconds = speed**-ease * chance.lognormvariate(0, 0.08 * speed)
            results.append(result(name, seconds, spread=0.06, **case, **fields))
    return results
