"""The package polybench_lab, and the notebook that shows it."""

import json
import math
import os
import shutil
import subprocess
import sys
from math import fsum

import pytest

import polybench_lab as pb
from made_up_results import result, write
from product import ROOT, has_gpu

QUICK = {"dataset": "MINI", "repeat": 2, "threads": 1, "variant": "seq"}
ONE = 1.0


def dots(A, x):
    return [fsum(row * x) * math.sqrt(ONE) for row in A]


def by_rows(A, x):
    return dots(A, x) @ A


def test_a_function_takes_its_helpers_imports_and_constants_along(tmp_path):
    factor = 2

    def doubled(A, x):
        return factor * by_rows(A, x)

    found = pb.run("atax", by_rows, doubled, output=tmp_path / "kept.json", **QUICK)
    assert [(it.variant, it.status) for it in found] == [
        ("seq", "ok"),
        ("by_rows", "ok"),
        ("doubled", "wrong"),
    ]
    assert list(pb.load(tmp_path / "kept.json")) == list(found)
    frame = found.to_pandas()
    assert (list(frame["M"]), list(frame["seconds"] > 0)) == ([38] * 3, [True, True, False])


def test_options_take_lists_and_sizes():
    found = pb.check("atax", variant=["seq"], type="double", size={"M": [2, 3], "N": 5})
    assert [it.sizes for it in found] == [{"M": 2, "N": 5}, {"M": 3, "N": 5}]


def test_each_refusal_names_its_cause(tmp_path):
    state = object()

    def stateful(A, x):
        return state

    for variant, words in (
        (stateful, "uses state, of the type object"),
        (lambda A: A, "written with def"),
    ):
        with pytest.raises(pb.PolybenchError, match=words):
            pb.run("atax", variant)
    with pytest.raises(pb.PolybenchError, match="did you mean 'atax'"):
        pb.run("ataxx")
    with pytest.raises(pb.PolybenchError, match="cannot be read"):
        pb.load(tmp_path / "missing.json")


def test_a_name_stays_text_in_a_notebook_s_table(tmp_path):
    found = pb.load(write(tmp_path / "odd.json", [result(), result("<script>", 5e-4)]))
    assert "&lt;script&gt;" in found._repr_html_() and "<script>" in repr(found)
    assert found.figure()._repr_png_().startswith(b"\x89PNG")


def test_it_installs_from_a_git_url_and_says_how_to_get_the_program(tmp_path):
    clone = tmp_path / "clone"
    for part in ("python", "docs", "make"):
        shutil.copytree(ROOT / part, clone / part)
    for part in ("pyproject.toml", "VERSION"):
        shutil.copy(ROOT / part, clone)
    git = "git init -q && git add . && git -c user.name=a -c user.email=a@example.org commit -qm a"
    subprocess.run(git, shell=True, cwd=clone, check=True)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, f"git+file://{clone}"], check=True)
    [wheel] = tmp_path.glob("polybench_lab-*.whl")
    subprocess.run([*pip, "install", "--no-deps", "--target", tmp_path / "site", wheel], check=True)
    assert (tmp_path / "site/polybench_lab/py.typed").exists()
    assert (tmp_path / "site/polybench_lab/report/page.html").exists()
    done = subprocess.run(
        [sys.executable, "-c", "import polybench_lab; polybench_lab.run('atax')"],
        env={"PYTHONPATH": str(tmp_path / "site"), "PATH": ""},
        capture_output=True,
        text=True,
    )
    assert "polybench was not found" in done.stderr and "make deps build" in done.stderr


RUNS_CELLS = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for cell in json.load(sys.stdin):
    shell.run_cell(cell, store_history=True).raise_error()
"""


def test_the_notebook_runs(tmp_path):
    left_out = {"setup"} if has_gpu() else {"setup", "gpu"}
    cells = [
        "".join(cell["source"])
        for cell in json.loads((ROOT / "examples/notebook.ipynb").read_text())["cells"]
        if cell["cell_type"] == "code" and not left_out & set(cell["metadata"].get("tags", []))
    ]
    paths = os.pathsep.join([str(ROOT / "python"), *sys.path])
    done = subprocess.run(
        [sys.executable, "-c", RUNS_CELLS],
        input=json.dumps(cells),
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": paths, "IPYTHONDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    statuses = {
        words[3]: words[4:6] for line in done.stdout.splitlines() if len(words := line.split()) > 5
    }
    assert "ok" in statuses["with_numpy"] and "wrong" in statuses["without_last_row"]
    for name in ("with_cuda", "with_triton") if has_gpu() else ():
        assert "ok" in statuses[name]
