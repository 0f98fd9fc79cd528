"""Results files whose right answers are known, with a GPU that need not be there."""

import json

from polybench_report.command_line import main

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
