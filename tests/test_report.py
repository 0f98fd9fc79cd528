"""`polybench report`, and the top-level `make run` that ends with it."""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

from made_up_results import CEILINGS, on_gpu, result, script, write
from polybench_lab.report import report
from polybench_lab.report.palette import FIXED_LOOKS
from polybench_lab.report.reading import read_results
from polybench_lab.report.sections.sizes import dataset_labels
from polybench_lab.report.study import Study
from product import BUILD, PROGRAM, ROOT, make, polybench

ODD_NAMES = ["<script>alert(1)</script>", r"\input{x} $a_b^$ 50% #1 & ~", "[é|漢]--*", "_mine"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text, self.tables, self.cell = [], [], "", {}, None
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]
        if tag == "table":
            self.rows = self.tables[dict(attributes)["id"].removeprefix("table-")] = []
        elif tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.cell = ""

    def handle_data(self, data):
        self.text += data
        if self.cell is not None:
            self.cell += data

    def handle_endtag(self, tag):
        if tag in ("td", "th"):
            self.rows[-1].append(self.cell)
            self.cell = None

    def column(self, table, title):
        header, *rows = self.tables[table]
        return [row[header.index(title)] for row in rows]


def sections_of(*paths, baseline=None, width=None):
    files = [read_results(path, path.name) for path in paths]
    study = Study(files, [each for file in files for each in file.results], baseline)
    return {section.name: section for section in report.sections_of(study, width)}


def column(table, title):
    return [row[table.header.index(title)] for row in table.rows]


def drawn(chart):
    figure = Figure()
    chart.draw(figure)
    return figure.axes[0]


def points(axes, variant):
    colour, marker = FIXED_LOOKS[variant]
    (line,) = (it for it in axes.lines if (it.get_color(), it.get_marker()) == (colour, marker))
    return line.get_xydata()


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    """The best CPU time is N µs. The GPU takes 200 µs, and 2000 µs with its copies."""
    results = [result(name, status="wrong", reason=f"y[3] in {name}") for name in ODD_NAMES]
    limit = {"share_of_limit": 0.25, "bound": "memory"}
    for n in (100, 1000, 10_000):
        results += [
            result("seq", 4e-6 * n, n, counters={"PAPI_TOT_CYC": {"total": 7 * n}}, **limit),
            result("openmp", 3e-6 * n, n, threads=1),
            result("openmp", 1e-6 * n, n, threads=4),
            on_gpu("cuda", 200e-6, 1500e-6, 300e-6, n=n),
        ]
    return write(tmp_path_factory.mktemp("sweep") / "sweep.json", results, ceilings=CEILINGS)


def test_the_page_has_every_section_and_needs_no_other_file(sweep, tmp_path):
    assert script("report", sweep, "-o", tmp_path / "new/page.html", "--figures", "svg") == 0
    page = Page(tmp_path / "new/page.html")
    images = [link.partition(";base64,")[2] for link in page.links if not link.startswith("#")]
    assert images
    assert all(ElementTree.fromstring(base64.b64decode(it)).tag.endswith("svg") for it in images)
    names = ["copies", "counters", "heatmap", "limit", "roofline", "roofline"]
    names += ["size", "speedup", "threads"]
    folder = tmp_path / "new/page-files"
    assert sorted(file.stem.partition("-")[0] for file in folder.glob("*.svg")) == names
    assert len(images) == len(names)
    for ending in ("md", "tex"):
        assert {file.stem for file in folder.glob(f"*.{ending}")} == set(page.tables)
    assert "12 right, 4 wrong" in page.text and "gcc -O3" in page.column("method", "value")
    assert "4 of 16 results are wrong or failed" in page.text
    assert page.column("faults", "variant") == ODD_NAMES and page.tags.count("script") == 1
    assert page.column("counters", "PAPI_TOT_CYC") == ["700", "7,000", "70,000"]
    assert page.column("results", "bound").count("memory") == 3


def test_crossovers_with_and_without_copies(sweep):
    section = sections_of(sweep)["size"]
    upright = [it for it in drawn(section.charts[0]).lines if len(set(it.get_xdata())) == 1]
    assert [line.get_xdata()[0] for line in upright] == pytest.approx([200, 2000])
    assert column(section.tables[0], "with copies") == ["between N=1000 and N=10000, near N=2000"]


def test_datasets_of_nearly_equal_work_share_a_label():
    names = {1e4: "MINI", 1.6e7: "LARGE", 1.58e7: "EXTRALARGE", 6e8: "HUGE"}
    assert dataset_labels(names) == {1e4: "MINI", 1.58e7: "XL,L", 6e8: "H"}


def test_a_gpu_that_is_always_or_never_ahead(tmp_path):
    results = [it for n in (1, 2) for it in (result(n=n), on_gpu("cuda", 1e-4, 1, 1, n=n))]
    (table,) = sections_of(write(tmp_path / "r.json", results))["size"].tables
    assert table.rows == [["atax", "double", "already at N=1", "not at N=2"]]


def test_code_that_makes_its_own_copies_counts_for_the_gpu(tmp_path):
    none = {"samples": [0]}
    own = {"backend": "cuda", "copy_in_seconds": none, "copy_out_seconds": none}
    results = [it for n in (1, 2) for it in (result(n=n), result("ppcg", 1e-4, n, **own))]
    sections = sections_of(write(tmp_path / "r.json", results))
    assert column(sections["size"].tables[0], "with copies") == ["already at N=1"]
    assert sections["summary"].findings[1].headline == "With copies, the GPU pays."


def test_scaling_copies_and_roofline(sweep):
    sections = sections_of(sweep)
    assert points(drawn(sections["threads"].charts[0]), "openmp").ravel() == pytest.approx(
        [1, 1, 4, 3]
    )
    assert set(column(sections["threads"].tables[0], "efficiency")) == {"75%"}
    bars = drawn(sections["copies"].charts[0]).patches
    assert [bar.get_x() + bar.get_width() for bar in bars] == pytest.approx([1.5e-3, 1.7e-3, 2e-3])
    assert len(sections["roofline"].charts) == 2
    roofline = drawn(sections["roofline"].charts[1])
    assert roofline.lines[0].get_xydata()[1] == pytest.approx([10, 30_000])
    assert points(roofline, "cuda")[0] == pytest.approx([0.5, 0.4 / 160e-6])


def test_ranks_scale_apart_from_threads(tmp_path):
    teams = {(1, 1): 8e-3, (1, 2): 5e-3, (2, 2): 2.5e-3, (4, 2): 2e-3}
    results = [
        result("starpu", seconds, ranks=ranks, threads=threads, bytes_sent=(ranks - 1) * 1e6)
        for (ranks, threads), seconds in teams.items()
    ]
    sections = sections_of(write(tmp_path / "ranks.json", results))
    by_threads, by_ranks = (drawn(sections[name].charts[0]) for name in ("threads", "ranks"))
    assert points(by_threads, "starpu").ravel() == pytest.approx([1, 1, 2, 1.6])
    assert points(by_ranks, "starpu").ravel() == pytest.approx([1, 1, 2, 2, 4, 2.5])
    assert by_ranks.get_xlabel() == "ranks"
    assert sections["ranks"].tables[0].rows[-1][3:7] == [
        "starpu (4 ranks × 2 threads)",
        "2.50×",
        "62%",
        "3.00 MB",
    ]


def test_files_are_merged_but_machines_are_not(tmp_path):
    before = write(tmp_path / "before.json", [result(), result("mine", 5e-4)])
    after = write(tmp_path / "after.json", [result("mine", 2.5e-4)])
    elsewhere = write(tmp_path / "elsewhere.json", [result("cuda")], cpu="Other CPU")
    section = sections_of(before, after, elsewhere)["speedup"]
    assert column(section.tables[0], "variant") == ["mine (after)", "mine (before)", "seq"]
    assert column(section.tables[0], "speed-up") == ["4.00×", "2.00×", "1.00×"]
    assert "no speed-up" in section.paragraphs[1]


def test_names_stay_text_in_every_format(tmp_path):
    file = write(tmp_path / "a&b.json", [result(name) for name in ODD_NAMES])
    assert script("report", file, "-o", tmp_path / "r.html", "--figures", "png,pdf") == 0
    page, folder = Page(tmp_path / "r.html"), tmp_path / "r-files"
    assert page.column("results", "variant") == ODD_NAMES and page.tags.count("script") == 1
    assert (folder / "speedup-1.png").read_bytes().startswith(b"\x89PNG")
    assert (folder / "speedup-1.pdf").read_bytes().startswith(b"%PDF")
    markdown = (folder / "results.md").read_text().splitlines()[2:]
    assert len({len(re.findall(r"(?<!\\)\|", line)) for line in markdown}) == 1
    assert "<" not in "".join(markdown)
    latex = (folder / "results.tex").read_text()
    assert r"\textbackslash{}input\{x\} \$a\_b\textasciicircum{}\$ 50\% \#1 \& " in latex
    assert r"{[}é\textbar{}(U+6F22){]}-{}-{*}" in latex


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_accepts_every_table(sweep, tmp_path):
    letters = [result(chr(code) * 2, status="failed") for code in range(1, 0x250)]
    other = write(tmp_path / "letters.json", letters)
    assert script("report", sweep, other, "-o", tmp_path / "r.html", "--figures", "none") == 0
    inputs = "".join(rf"\input{{{file}}}\par " for file in tmp_path.glob("r-files/*.tex"))
    preamble = r"\documentclass{article}\usepackage{booktabs,longtable}"
    (tmp_path / "paper.tex").write_text(rf"{preamble}\begin{{document}}{inputs}\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "results.json"], "ends in .html"),
        (["-o", "/dev/null/r.html"], "cannot write"),
        (["--baseline", "nobody"], "seq, openmp, cuda"),
        (["--kernel", "gemm"], "there are: atax"),
        (["--figures", "gif"], "png, svg, pdf"),
        (["--figure-width", "8cm"], "2.5 to 20 inches"),
    ],
)
def test_bad_usage(sweep, tmp_path, monkeypatch, capsys, options, cause):
    monkeypatch.chdir(tmp_path)
    assert script("report", sweep, *options) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and os.listdir() == []


def test_missing_packages_are_one_line(sweep):
    command = [sys.executable, "-S", ROOT / "scripts", "report", sweep]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (77, 1) and "make deps" in done.stderr


def test_help_comes_from_the_script():
    assert "--figures" in polybench("report", "--help").stdout


@pytest.fixture
def other_build(tmp_path):
    """What is built, in a folder with no results and no Python of its own."""
    for part in BUILD.iterdir():
        if not part.name.startswith(("venv", "results", "report", "polybench", "source-folder")):
            (tmp_path / part.name).symlink_to(part)
    shutil.copy(PROGRAM, tmp_path)
    (tmp_path / "source-folder").write_text(f"{ROOT}\n")
    return tmp_path


def test_missing_python_is_one_line(other_build):
    command = [other_build / "polybench", "compare", "a", "b"]
    done = subprocess.run(command, capture_output=True, text=True, env={"PATH": "/nonexistent"})
    assert (done.returncode, done.stderr.count("\n")) == (77, 1) and "make deps" in done.stderr


def make_run(build, *settings):
    quick = ["KERNEL=atax", "VARIANT=seq,openmp-simple", "DATASET=MINI", "ARGS=--repeat 1"]
    return make("run", f"BUILD={build}", "BEFORE_RUN=", *quick, *settings)


def test_make_run_ends_with_the_report_each_time(other_build, monkeypatch):
    python = other_build / "bin/python3"
    python.parent.mkdir()
    monkeypatch.setenv("PATH", f"{python.parent}:{os.environ['PATH']}")
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" $PYTHON_OPTIONS "$@"\n')
    python.chmod(0o755)

    without_packages = make_run(other_build, "PYTHON_OPTIONS=-S")
    assert without_packages.returncode == 0 and "make deps" in without_packages.stderr
    first = (other_build / "results.json").read_text()
    done = make_run(other_build)
    assert done.returncode == 0 and "vs seq" in done.stdout and "report.html" in done.stderr
    assert (other_build / "results-previous.json").read_text() == first
    second = (other_build / "results.json").read_text()
    speedups = Page(other_build / "report.html").column("results", "vs seq")
    stored = [each["speedup"] for each in json.loads(second)["results"]]
    assert [float(text.rstrip("×†")) for text in speedups] == pytest.approx(stored, rel=0.01)

    assert make_run(other_build, "VARIANT=nobody").returncode != 0
    assert json.loads(make_run(other_build, "ARGS=--repeat 1 --format json").stdout)["results"]
    assert (other_build / "results.json").read_text() == second


def test_an_explanation_gets_its_findings_launches_and_timeline(tmp_path):
    name = ODD_NAMES[0]
    finding = {"title": "Too small a grid", "evidence": name, "advice": "Add threads."}
    record = on_gpu("mine", 1e-3, 1e-3, 1e-3) | {
        "findings": [finding | {"file": "/home/mine.cu", "line": 7, "code": "y[j] = 0;"}],
        "phases": [{"name": "dots", "seconds": 5e-4, "share": 0.5}],
        "works": [
            {"name": name, "count": 2, "seconds": 5e-4, "blocks": 15, "occupancy": 0.06},
            {"name": "copy to the GPU", "count": 1, "seconds": 2e-4, "bytes": 8000},
        ],
        "timeline": [
            {"work": work, "stream": 7, "start": start, "seconds": 2e-4}
            for work, start in ((1, 0), (0, 3e-4), (0, 6e-4))
        ],
    }
    machine = {"cpu": "Some CPU", "gpus": {"cuda": {"name": "Some GPU"}}}
    document = {"format": "polybench-explanation", "version": 1, "machine": machine}
    file = tmp_path / "why.json"
    file.write_text(json.dumps(document | {"explanations": [record]}))
    assert script("report", file, "-o", tmp_path / "page.html") == 0
    page = Page(tmp_path / "page.html")
    assert f"1. Too small a grid (mine.cu:7  y[j] = 0;). {name} Try: Add threads." in page.text
    assert page.tables["explanation-1-phases"][1] == ["dots", "500 µs", "50%"]
    assert page.tables["explanation-1-launches"][1][:5] == [name, "2", "500 µs", "15", "6%"]
    assert (tmp_path / "page-files/explanation-1-1.png").exists()

    record["timeline"][0]["work"] = 2
    file.write_text(json.dumps(document | {"explanations": [record]}))
    assert script("report", file, "-o", tmp_path / "page.html") == 2
