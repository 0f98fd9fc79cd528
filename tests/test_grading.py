"""From `assign` to the grades, with the real judge."""

import csv
import json
import os
import shutil
import signal
import subprocess

import pytest

import made_up_class as made_up
from product import FOLDERS, PROGRAM, ROOT, has_gpu, polybench, preloaded, results

# One band, far from the speed of any program here, since other tests run beside these.
ASSIGNMENT = """title = "<b>Products</b>"
kernel = "gemm"
[openmp]
type = "double"
sizes = { NI = 550, NJ = 550, NK = 550 }
threads = 1
target = 2
bands = [{ from_percent = 10, points = 60 }]
"""
FORMULA = "=1+1 <i>"
FAST = made_up.blocked(1)
CLASS = {
    "student-01/Gemm.CPP": FAST.replace("\n", "\r\n"),
    "student-02/src/mine.cpp": FAST,
    "student-03/gemm.cpp": made_up.QUIETLY_RACY.text,
    "student-04/gemm.cpp": made_up.ONE_SIZE.text,
    "student-05/gemm.cpp": made_up.INCLUDES_TUNED.text,
    "student-06/gemm.rar": "",
    f"{FORMULA}/gemm.cpp": "#error <script>\n// POLYBENCH_VARIANT\n",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, newline="")


def succeed(*arguments, status=0, **options):
    done = polybench(*arguments, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def rows_in(folder):
    with (folder / "grades.csv").open(newline="") as stream:
        return {row["student"]: row for row in csv.DictReader(stream)}


def grade_class(course):
    options = ("--roster", "roster.csv", "--no-explain", "-o", "out")
    return succeed("grade", "assignment.toml", "class", *options, cwd=course)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    roster = "student\n" + "".join(f"student-0{number}\n" for number in range(1, 9))
    write(course, {"assignment.toml": ASSIGNMENT, "roster.csv": roster})
    succeed("assign", "--update", course)
    write(course / "class", CLASS)
    shutil.copytree(course / "handout", course / "class/student-07")
    grade_class(course)
    return course


def test_python_is_graded_where_the_assignment_allows_it(tmp_path):
    text = ASSIGNMENT.replace("[openmp]", 'libraries = ["python"]\n[openmp]')
    write(tmp_path, {"assignment.toml": text, "roster.csv": "student\nada\nbob\n"})
    succeed("assign", "--update", tmp_path)
    mine = "from parts import product\ndef gemm(alpha, beta, A, B, C):\n    return {}\n"
    files = {"parts.py": "def product(A, B):\n    return A @ B\n", "plot.py": "import nothing\n"}
    for student, result in (("ada", "alpha * product(A, B) + beta * C"), ("bob", "A @ B")):
        write(tmp_path / "class" / student, files | {"gemm.py": mine.format(result)})
    grade_class(tmp_path)
    rows = rows_in(tmp_path / "out")
    assert [rows[name]["status"] for name in ("ada", "bob")] == ["ok", "wrong"]
    assert [float(rows[name]["points"]) > 0 for name in ("ada", "bob")] == [True, False]


def test_offloaded_work_gets_no_points_for_the_cpu(tmp_path):
    write(tmp_path, {"assignment.toml": ASSIGNMENT, "roster.csv": "student\nada\n"})
    succeed("assign", "--update", tmp_path)
    write(tmp_path, {"class/ada/gemm.cpp": (FOLDERS["gemm"] / "openacc.cpp").read_text()})
    grade_class(tmp_path)
    row = rows_in(tmp_path / "out")["ada"]
    assert (row["points"], row["status"]) == ("0", "incomplete")
    assert "this part is for the CPU" in row["openmp_reason"]


@pytest.fixture
def course(graded, tmp_path):
    """A copy that a test may change."""
    return shutil.copytree(graded, tmp_path / "course")


def test_each_student_gets_the_points_that_the_work_deserves(graded):
    rows = rows_in(graded / "out")
    assert {name: (row["points"], row["status"]) for name, row in rows.items()} == {
        "student-01": ("100", "ok"),
        "student-02": ("100", "ok"),
        "student-03": ("0", "wrong"),
        "student-04": ("0", "wrong"),
        "student-05": ("0", "failed"),
        "student-06": ("0", "unclear"),
        "student-07": ("0", "unchanged"),
        "student-08": ("0", "missing"),
        "'" + FORMULA: ("0", "failed"),
    }
    assert "sanitizer" in rows["student-03"]["openmp_reason"]
    assert "NI=103" in rows["student-04"]["openmp_reason"]
    assert "Permission denied" in rows["student-05"]["openmp_reason"]


def test_a_students_files_hold_nothing_of_the_others(graded):
    rows = rows_in(graded / "out")
    for name, row in rows.items():
        folder = graded / "out" / row["folder"]
        page, scores = (folder / "feedback.html").read_text(), (folder / "results.json").read_text()
        others = [other for other in rows if other != name]
        private = [*others, *(rows[other]["alias"] for other in others), str(graded), "program-"]
        assert [text for text in private if text in page + scores] == []
        assert row["alias"] in page and not any(tag in page for tag in ("<script", "<i>", "<b>"))
        found = json.loads(scores)
        assert found["score"] == sum(test["score"] for test in found["tests"]) == int(row["points"])
        assert sum(test["max_score"] for test in found["tests"]) == 100
    assert "gemm.cpp, line" in (graded / "out/students/student-03/feedback.html").read_text()


def test_the_class_page_names_copies_and_its_twin_names_nobody(graded):
    rows = rows_in(graded / "out")
    named, masked = ((graded / "out" / f"class{end}.html").read_text() for end in ("", "-aliases"))
    copies = named.partition("Identical submissions")[2]
    assert [name for name in rows if name in copies] == ["student-01", "student-02"]
    assert "student-" not in masked and "1+1" not in masked and "<i>" not in named
    assert all(row["alias"] in masked for row in rows.values())


def test_only_new_work_runs_and_edited_grades_are_kept(course):
    before = rows_in(course / "out")
    edited = (course / "out/grades.csv").read_text().replace("student-08,0", "student-08,5")
    write(course, {"out/grades.csv": edited, "class/student-06/gemm.cpp": "POLYBENCH_VARIANT"})
    write(course, {"assignment.toml": ASSIGNMENT.replace("points = 60", "points = 10")})
    messages = grade_class(course).stderr
    after = rows_in(course / "out")
    assert "checking 1 program\n" in messages and "timing" not in messages
    assert (after["student-01"]["points"], after["student-06"]["status"]) == ("50", "failed")
    for column in ("openmp_seconds", "alias"):
        assert after["student-01"][column] == before["student-01"][column]
    assert (course / "out/grades-edited-1.csv").read_text() == edited
    assert "the handout has other settings" in messages


def test_an_interruption_is_no_verdict(course):
    before = (course / "out/grades.csv").read_text()
    records = set((course / "out/.polybench-work/records").iterdir())
    write(course, {"class/student-06/gemm.cpp": made_up.HANGING.text})
    command = [PROGRAM, "grade", course, course / "class", "-o", course / "out"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as grading:
        assert any("checking" in line for line in grading.stderr)
        assert "another grade" in succeed(*command[1:], status=2).stderr
        grading.terminate()
        assert "goes on from here" in grading.stderr.read()
    assert grading.returncode == 128 + signal.SIGTERM
    assert set((course / "out/.polybench-work/records").iterdir()) == records
    assert (course / "out/grades.csv").read_text() == before


def test_students_get_the_same_verdict_from_the_command_in_their_handout(course):
    write(course, {"handout/gemm.cpp": CLASS["student-04/gemm.cpp"]})
    readme = (course / "handout/README.md").read_text()
    command = readme.partition("```sh\npolybench ")[2].partition("\n")[0].split()
    shown = succeed(*command, "--no-explain", status=1, cwd=course / "handout").stdout
    assert rows_in(course / "out")["student-04"]["openmp_reason"][:60] in shown
    assert "In all: 0 of 100 points" in shown


def test_a_case_that_is_too_short_is_refused(course):
    write(course, {"assignment.toml": ASSIGNMENT.replace("550", "20")})
    done = succeed("grade", course, course / "class", "-o", course / "new", status=2)
    assert "20 times the clock's slack" in done.stderr
    assert not (course / "new/grades.csv").exists()


def test_it_refuses_to_grade_without_a_sandbox(course):
    no_landlock = """
    #define _GNU_SOURCE
    #include <dlfcn.h>
    long syscall(long number, long a, long b, long c, long d, long e, long f) {
      long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
      return number == 444 ? -1 : real(number, a, b, c, d, e, f);
    }"""
    environment = os.environ | preloaded(no_landlock, course)
    done = succeed("grade", ".", "class", "-o", "new", status=77, cwd=course, env=environment)
    assert "no sandbox" in done.stderr and not (course / "new").exists()


def test_nothing_of_the_teachers_is_overwritten(course):
    assert "exists" in succeed("assign", "gemm", course, status=2).stderr
    assert (
        "not written by"
        in succeed("grade", ".", "class", "-o", "class", status=2, cwd=course).stderr
    )
    readme = course / "handout/README.md"
    readme.write_text("Due on Friday.\n" + readme.read_text())
    assert "has been edited" in succeed("assign", "--update", course, status=2).stderr


@pytest.mark.skipif(has_gpu(), reason="this machine has a GPU")
def test_a_missing_gpu_is_not_the_students_fault(tmp_path):
    example = ROOT / "examples/assignment"
    done = succeed("grade", example, example / "solutions/jacobi-2d", status=77, cwd=tmp_path)
    assert "the part for cuda cannot run here" in done.stderr and not any(tmp_path.iterdir())


def statuses(folder, files, *options, program=PROGRAM):
    write(folder, files)
    command = [program, "check", "gemm", "--dataset=MINI", "--variant=seq", "--format=json"]
    command += [*options, "--with", *(folder / name for name in files)]
    done = subprocess.run(command, capture_output=True, text=True)
    return [result["status"] for result in json.loads(done.stdout)["results"][1:]]


def test_hide_keeps_blas_from_the_linker_and_from_the_running_program(tmp_path):
    files = {"links.cpp": made_up.CALLS_BLAS, "loads.cpp": made_up.LOADS_BLAS}
    if statuses(tmp_path, files, "--hide=tuned") != ["ok", "ok"]:
        assert results("check", "gemm", "--dataset=MINI", "--variant=blas", status=77)
        pytest.skip("OpenBLAS is not installed")
    assert statuses(tmp_path, files, "--hide=blas") == ["failed", "failed"]


@pytest.mark.full
def test_hide_covers_an_installed_copy_among_the_systems_libraries(tmp_path, monkeypatch):
    prefix, gemm = tmp_path / "prefix", FOLDERS["gemm"].relative_to(ROOT)
    subprocess.run([ROOT / "packaging/install.sh", PROGRAM.parent, prefix], cwd=ROOT, check=True)
    monkeypatch.setenv("PATH", f"{prefix}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    module = prefix / "lib/polybench/build" / gemm / "openmp.cpp.so"
    files = {
        "includes.cpp": '#include "openmp-simple.cpp" // POLYBENCH_VARIANT\n',
        "reads.cpp": made_up.by_rows(
            f'if (!std::fopen("{module}", "r")) std::abort();', head="#include <cstdio>\n"
        ),
        "honest.cpp": made_up.THREADS.text,
    }
    program = prefix / "bin/polybench"
    assert statuses(tmp_path, files, program=program) == ["ok", "ok", "ok"]
    assert statuses(tmp_path, files, "--hide=tuned", program=program) == ["failed", "failed", "ok"]
    write(tmp_path, {"assignment.toml": ASSIGNMENT})
    subprocess.run([program, "assign", "--update", tmp_path], check=True)


@pytest.mark.full
@pytest.mark.parametrize("kernel", FOLDERS)
def test_every_starter_is_sequential_and_right_under_the_rules(kernel, tmp_path):
    text = f'kernel = "{kernel}"\n[openmp]\ntype = "float"\nsizes = {{}}\nthreads = 1\n'
    write(tmp_path, {"assignment.toml": text})
    succeed("assign", "--update", tmp_path)
    starter = tmp_path / "handout" / f"{kernel}.cpp"
    assert "omp parallel" not in starter.read_text()
    options = ("--dataset=MINI", "--threads=3", "--hide=tuned,blas", f"--variant={kernel}")
    [result] = results("check", kernel, *options, "--with", starter)
    assert (result["status"], result["backend"]) == ("ok", "openmp")


@pytest.mark.full
def test_the_example_as_its_page_shows_it(tmp_path):
    example = shutil.copytree(ROOT / "examples/assignment", tmp_path / "example")
    commands = (example / "README.md").read_text().partition("```sh\n")[2].partition("```")[0]
    for command in commands.splitlines():
        succeed(*command.split()[1:], cwd=example)
    assert [row["status"] for row in rows_in(example / "out").values()] == ["ok", "ok"]
    assert "seq" in (example / "handout/jacobi-2d.cu").read_text().splitlines()[-1]


@pytest.mark.full
def test_an_assignment_from_the_teachers_own_program(tmp_path):
    succeed("new", "--kernel", "product", cwd=tmp_path)
    succeed("assign", "--original", "product/product.c", "lab", "--threads=1", cwd=tmp_path)
    shutil.rmtree(tmp_path / "product")
    starter = (tmp_path / "lab/handout/product.c").read_text()
    for student, text in {
        "right": starter + "int own;",
        "wrong": starter.replace("+=", "-="),
    }.items():
        shutil.copytree(tmp_path / "lab/handout", tmp_path / "class" / student)
        write(tmp_path / "class" / student, {"product.c": text})
    succeed("grade", "lab/assignment.toml", "class", "--no-explain", cwd=tmp_path)
    assert [row["status"] for row in rows_in(tmp_path / "grades").values()] == ["ok", "wrong"]
