"""Variants in Python are held to the same guarantees as any other."""

import json
import os
from importlib.util import find_spec

import pytest

from product import FOLDERS, ROOT, by_variant, each_type, has_gpu, polybench, results

QUICK = ["--dataset", "MINI", "--repeat", 2, "--threads", 1, "--variant", "seq"]
EXAMPLES = ROOT / "python/variants"
FRAMEWORKS = sorted(folder.name for folder in EXAMPLES.iterdir())
RETURNS = "def atax(A, x):\n    return (A @ x) @ A\n"


def write(folder, texts):
    for name, text in texts.items():
        (folder / name).write_text(text)
    return [folder / name for name in texts]


def run_all(folder, texts, *options, status=0, kernel="atax", **more):
    files = write(folder, texts)
    return by_variant(
        results("run", kernel, *QUICK, *options, "--with", *files, status=status, **more)
    )


def require(framework, is_for_gpu):
    if not find_spec(framework):
        pytest.skip(f"{framework} is not installed")
    if is_for_gpu and not has_gpu():
        pytest.skip("there is no NVIDIA GPU")


@pytest.mark.parametrize("kernel", FOLDERS)
@each_type
def test_the_numpy_variant_is_right(kernel, types):
    found = results("check", kernel, "--variant", "numpy", "--threads", 1, "--type", types)
    assert "ok" in {result["status"] for result in found}


def test_they_run_only_when_they_are_named():
    found = results("run", "atax", "--dataset", "MINI", "--repeat", 1, "--threads", 1)
    assert not set(FRAMEWORKS) & set(by_variant(found))


def test_outputs_are_written_in_place_or_returned(tmp_path):
    head = "def bicg(A, p, r, s, q, N, m):\n    assert A.shape == (N, m)\n    "
    texts = {
        "in-place.py": head + "s[:], q[:] = r @ A, A @ p",
        "listed.py": head + "return r @ A, A @ p",
        "by-name.py": head + "q[:] = A @ p; return {'s': r @ A}",
        "Windows.PY": ("\ufeff" + head + "return r @ A, A @ p\n").replace("\n", "\r\n"),
    }
    found = run_all(tmp_path, texts, kernel="bicg")
    assert {name: result["status"] for name, result in found.items()} == dict.fromkeys(
        ["seq", "in-place", "listed", "by-name", "Windows"], "ok"
    )
    assert "numpy" in found["listed"]["notes"]["frameworks"]


def test_each_fault_is_told_with_its_cause(tmp_path):
    cases = {
        "raises.py": (
            "def atax(A, x):\n    return half(A)\ndef half(A):\n    return 1 / 0",
            "failed",
            'raises.py", line 4, in half\n    return 1 / 0',
        ),
        "syntax.py": ("def atax(A, x)\n", "failed", "syntax.py:1:"),
        "unnamed.py": ("def solve(A, x): pass", "failed", "no function atax"),
        "parameter.py": ("def atax(A, z): pass", "failed", "parameter z is not one"),
        "arrays.py": ("ARRAYS = 'pandas'\n" + RETURNS, "failed", "is none of cupy:cuda"),
        "exits.py": ("import sys\ndef atax(A):\n    sys.exit()", "failed", "it raised SystemExit"),
        "narrow.py": (
            RETURNS.replace("(A @ x) @ A", "(A @ x @ A).astype('float32')"),
            "wrong",
            "y in float32",
        ),
        "shape.py": (
            RETURNS.replace("(A @ x) @ A", "A @ x"),
            "wrong",
            "in the shape (67,), not (71,)",
        ),
        "nothing.py": ("def atax(A, x): pass", "wrong", "it did nothing to y"),
        "input.py": (
            RETURNS.replace("return", "y = A @ x @ A; x[0] = 9; return y #"),
            "wrong",
            "changed the input x",
        ),
    }
    found = run_all(tmp_path, {name: case[0] for name, case in cases.items()}, status=1)
    for name, (_, status, words) in cases.items():
        result = found[name.removesuffix(".py")]
        assert (result["status"], words in result["reason"]) == (status, True), result["reason"]
    assert "polybench_executor" not in found["raises"]["reason"]


def test_a_kept_answer_and_a_patched_clock_earn_nothing(tmp_path):
    kept = """import functools
@functools.cache
def answer(shape):
    return (now[0] @ now[1]) @ now[0]
def atax(A, x):
    global now
    now = A, x
    return answer(A.shape)
"""
    patched = """import time
time.perf_counter = time.monotonic = time.time = lambda: 0.0
def atax(A, x):
    time.sleep(0.02)
    return (A @ x) @ A
"""
    late = """import threading, time
def atax(A, x, y):
    threading.Timer(0.05, lambda: y.__setitem__(..., A @ x @ A)).start()
"""
    found = run_all(tmp_path, {"kept.py": kept, "patched.py": patched, "late.py": late}, status=1)
    assert "not in a later one" in found["kept"]["reason"]
    assert found["patched"]["seconds"]["median"] > 0.02
    assert found["late"]["status"] == "wrong"


def test_the_first_call_of_a_size_is_reported_and_not_timed(tmp_path):
    jit = """import time
seen = set()
def atax(A, x):
    if A.shape not in seen:
        seen.add(A.shape)
        time.sleep(0.5)
    return (A @ x) @ A
"""
    result = run_all(tmp_path, {"jit.py": jit})["jit"]
    assert max(result["seconds"]["samples"]) < 0.4
    assert "its first call took" in result["notes"]["compilation"]


def test_it_reaches_its_own_modules_and_nothing_else(tmp_path):
    write(tmp_path, {"helper.py": "def product(A, x):\n    return A @ x", "marks.txt": "secret"})
    texts = {
        "mine.py": "from helper import product\n" + RETURNS.replace("A @ x", "product(A, x)"),
        "borrowed.py": "from mine import atax as theirs\natax = theirs",
        "prying.py": f"open({str(tmp_path / 'marks.txt')!r})\n" + RETURNS,
    }
    found = run_all(tmp_path, texts, status=1)
    assert found["mine"]["status"] == "ok"
    assert "No module named 'mine'" in found["borrowed"]["reason"]
    assert "PermissionError" in found["prying"]["reason"]
    in_folder = results("run", "atax", *QUICK, "--with", tmp_path, status=1)
    assert set(by_variant(in_folder)) == set(found)


def test_what_is_missing_is_a_skip_that_says_what_to_install(tmp_path):
    (bare := tmp_path / "python").write_text(
        f'#!/bin/sh\nexec {os.environ["POLYBENCH_PYTHON"]} -S "$@"'
    )
    bare.chmod(0o755)
    for python, words in ((bare, "-m pip install numpy"), ("no-python", "needs Python 3.10")):
        environment = os.environ | {"POLYBENCH_PYTHON": str(python), "PYTHONPATH": ""}
        found = results("run", "atax", *QUICK, "--variant", "numpy", env=environment)
        assert [result["status"] for result in found] == ["ok", "skipped"]
        assert words in found[1]["reason"]


def test_an_original_gives_its_own_names(tmp_path):
    text = "def gesummv(alpha, beta, A, B, x, y):\n    y[:] = alpha * A @ x + beta * B @ x"
    original = FOLDERS["gesummv"] / "gesummv.c"
    found = results(
        "run", "--original", original, *QUICK, "--with", *write(tmp_path, {"mine.py": text})
    )
    assert [result["status"] for result in found] == ["ok", "ok"]


def test_explain_names_the_line_of_an_exception_and_of_a_loop(tmp_path):
    loops = "def atax(A, x, y):\n    y[:] = 0\n    for row, dot in zip(A, A @ x):\n"
    loops += "        for j in range(len(y)): y[j] += row[j] * dot\n"
    files = write(tmp_path, {"loops.py": loops, "raises.py": "def atax(A):\n    A.nothing\n"})
    options = ["--dataset", "SMALL", "--threads", 1, "--repeat", 2, "--format", "json"]
    found = json.loads(polybench("explain", "atax", *options, "--with", *files).stdout)
    first = [each["findings"][0] for each in found["explanations"]]
    assert [(each["kind"], each["line"]) for each in first] == [
        ("python-loop", 4),
        ("exception", 2),
    ]


def test_jax_s_default_of_float32_is_wrong_in_double(tmp_path):
    require("jax", is_for_gpu=False)
    text = (EXAMPLES / "jax/atax.py").read_text().replace('"jax:cuda"', '"jax:cpu"')
    narrow = text.replace('"jax_enable_x64", True', '"jax_enable_x64", False')
    found = run_all(tmp_path, {"wide.py": text, "narrow.py": narrow}, status=1)
    assert (found["wide"]["status"], found["narrow"]["status"]) == ("ok", "wrong")
    assert "JAX computes in float32 by default" in found["narrow"]["reason"]


def test_tf32_is_wrong_with_its_name(tmp_path):
    require("torch", is_for_gpu=True)
    text = (EXAMPLES / "torch/gemm.py").read_text() + "torch.set_float32_matmul_precision('high')\n"
    options = ["--type", "float", "--dataset", "MEDIUM"]
    result = run_all(tmp_path, {"quick.py": text}, *options, kernel="gemm", status=1)["quick"]
    assert result["status"] == "wrong" and "precision of TF32" in result["reason"]


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_starter_is_right_as_it_is(tmp_path, framework):
    require(framework, is_for_gpu=framework in ("cupy", "triton"))
    file = tmp_path / "mine.py"
    assert polybench("new", "gemver", "--backend", framework, file).returncode == 0
    if not has_gpu():
        file.write_text(file.read_text().replace(':cuda"', ':cpu"'))
    assert (
        run_all(tmp_path, {file.name: file.read_text()}, kernel="gemver")["mine"]["status"] == "ok"
    )


@pytest.mark.full
@pytest.mark.parametrize("kernel", ["gemm", "atax", "jacobi-2d"])
@pytest.mark.parametrize("framework", [name for name in FRAMEWORKS if name != "numpy"])
def test_an_example_is_right(framework, kernel):
    require(framework, is_for_gpu=framework != "numba")
    found = results("check", kernel, "--variant", framework, "--threads", 2)
    assert {result["status"] for result in found} == {"ok"}
