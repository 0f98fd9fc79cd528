"""The manual says what the product does."""

import json
import math
import os
import re
import shutil
import subprocess
import sys

import pytest

from product import BUILD, FOLDERS, ROOT, polybench, results

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
EPSILON = {"double": 2.0**-52, "float": 2.0**-23, "int": 0}
BYTES = {"double": 8, "float": 4, "int": 4}


def rows_of(kernel):
    lines = (ROOT / "docs/kernels.md").read_text().splitlines()
    return [line[2:-2].split(" | ")[1:] for line in lines if line.startswith(f"| {kernel} |")]


def evaluate(formula, **names):
    signs = str.maketrans({"·": "*", "−": "-", "²": "**2", "³": "**3"})
    code = re.sub(r"√(\w+|\(.*?\))", r"sqrt(\1)", formula.translate(signs))
    return eval(code, {"sqrt": math.sqrt, **names})


@pytest.mark.parametrize("kernel", FOLDERS)
def test_counts_and_tolerances(kernel):
    _, operations, elements, tolerance = rows_of(kernel)[0]
    options = ["--dataset", "MINI", "--type", "float,double,int", "--variant", "seq"]
    found = results("check", kernel, *options)
    types = {"int"} if kernel in ("floyd-warshall", "nussinov") else {"float", "double"}
    assert {result["type"] for result in found} == types
    for result in found:
        sizes, epsilon = result["sizes"], EPSILON[result["type"]]
        names = {**sizes, "K": min(sizes.values()), "ε": epsilon}
        assert evaluate(operations, **names) == pytest.approx(result["operations"])
        assert evaluate(elements, **names) * BYTES[result["type"]] == result["compulsory_bytes"]
        assert evaluate(tolerance, **names) * epsilon == pytest.approx(result["tolerance"], abs=0)


def test_sizes():
    kernels = json.loads(polybench("list", "--format", "json").stdout)["kernels"]
    assert {kernel["kernel"] for kernel in kernels} == set(FOLDERS)
    for kernel in kernels:
        datasets = list(kernel["datasets"].values())
        listed = [datasets[0], *(sizes.values() for sizes in datasets)]
        assert rows_of(kernel["kernel"])[1] == [" ".join(map(str, cell)) for cell in listed]


def test_the_performance_tables_are_those_of_the_recorded_runs():
    script = ROOT / "scripts/performance_tables.py"
    assert subprocess.run([sys.executable, script, "--check"]).returncode == 0


@pytest.mark.parametrize(
    "file",
    sorted(ROOT.glob("results/*/*.json")),
    ids=lambda file: f"{file.parent.name}/{file.name}",
)
def test_recorded_runs_open(file):
    done = polybench("compare", file, file)
    assert done.returncode == 0, done.stderr
    assert "Geometric mean" in done.stdout


def test_the_readmes_means_are_those_of_the_tables():
    speed = (ROOT / "README.md").read_text().split("## Speed")[1].split("\n## ")[0]
    means = re.findall(r"[\d.]+×", speed)
    tables = (ROOT / "docs/performance.md").read_text()
    assert means
    assert [mean for mean in means if f"| {mean} |" not in tables] == []


def test_the_recording_script_draws_the_readmes_figure(tmp_path):
    shutil.copy(ROOT / "results/h100/gpu-large.json", tmp_path)
    figure = BUILD / "reports/gpu-large-files/speedup-1.svg"
    figure.unlink(missing_ok=True)
    done = subprocess.run(
        [ROOT / "scripts/measure.sh", "figures", tmp_path],
        env={**os.environ, "BUILD": os.path.relpath(BUILD, ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "Speed-up over cuda-simple, LARGE" in figure.read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^):#]+)[#)]", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
