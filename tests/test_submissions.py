"""Submissions, rosters and assignment files as teachers and students really save them."""

import io
import math
import random
import tarfile
import zipfile

import pytest

from polybench_grading.archives import Unreadable
from polybench_grading.assignment_file import assignment_text, read_assignment
from polybench_grading.roster import joined, read_roster
from polybench_grading.scale import DEFAULT_SCALE, Speed, Timing
from polybench_grading.sources import Sources
from polybench_grading.submissions import Submission, single_submission, submissions_of_class
from polybench_lab.report.text import UsageError

VARIANT = "void gemm() {}\nPOLYBENCH_VARIANT(openmp, gemm);\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


def tarred(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()


def write(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return folder


def class_of(tmp_path, files):
    write(tmp_path, {"class.zip": zipped(files)})
    return {
        (each.name, each.id, each.is_late): sorted(Sources(each.entries).texts)
        for each in submissions_of_class(tmp_path / "class.zip")
    }


def sources_of(tmp_path, files):
    return Sources(single_submission(write(tmp_path, files)).entries)


def chosen(tmp_path, files):
    sources = sources_of(tmp_path, files)
    return sources.choose(sources.candidates(False, ""), "gemm.cpp")


def test_moodles_names_in_all_their_forms(tmp_path):
    assert class_of(
        tmp_path,
        {
            "Student Ä_11_assignsubmission_file/gemm.cpp": VARIANT,
            "Student Ä_11_assignsubmission_onlinetext/onlinetext.html": "",
            "Student B_12_assignsubmission_file_/src/GEMM.CPP": VARIANT,
            "Student C_13_assignsubmission_file_my_gemm.cpp": VARIANT,
            "Student C_14_assignsubmission_file/work.zip": zipped({"work/gemm.cpp": VARIANT}),
        },
    ) == {
        ("Student Ä", "11", False): ["gemm.cpp"],
        ("Student B", "12", False): ["src/GEMM.CPP"],
        ("Student C", "13", False): ["my_gemm.cpp"],
        ("Student C", "14", False): ["work.zip/work/gemm.cpp"],
    }


def test_canvass_names_in_all_their_forms(tmp_path):
    assert class_of(
        tmp_path,
        {
            "astudent_101_9001_gemm.cpp": VARIANT,
            "astudent_101_9002_2_tiles.h": "",
            "bstudent_LATE_102_9003_gemm-1.cpp": VARIANT,
            "cstudent_103_text.html": "",
            "anon_x7Kq2_9004_gemm.cpp": VARIANT,
            "LATE_anon_12345_9005_gemm.cpp": VARIANT,
            "anon_54321_9006_gemm.cpp": VARIANT,
        },
    ) == {
        ("astudent", "101", False): ["2_tiles.h", "gemm.cpp"],
        ("bstudent", "102", True): ["gemm-1.cpp"],
        ("cstudent", "103", False): [],
        ("anon_x7Kq2", "anon_x7Kq2", False): ["gemm.cpp"],
        ("anon_12345", "anon_12345", True): ["gemm.cpp"],
        ("anon_54321", "anon_54321", False): ["gemm.cpp"],
    }


def test_a_zipped_folder_of_repositories_archives_and_loose_files(tmp_path, capsys):
    assert class_of(
        tmp_path,
        {
            "all/student-01/gemm.cpp": VARIANT,
            "all/student-01/.git/old.cpp": VARIANT,
            "all\\student-02\\gemm.cpp": VARIANT,
            "all/student-03.tar.gz": tarred({"./gemm.cpp": VARIANT}),
            "all/student-04.cpp": VARIANT,
            "all/student-05/": "",
            "all/notes.txt": "",
            "__MACOSX/all/._student-04.cpp": "",
        },
    ) == {
        ("student-01", "", False): ["gemm.cpp"],
        ("student-02", "", False): ["gemm.cpp"],
        ("student-03", "", False): ["student-03.tar.gz/gemm.cpp"],
        ("student-04", "", False): ["student-04.cpp"],
        ("student-05", "", False): [],
    }
    assert "notes.txt" in capsys.readouterr().err


def test_neither_a_name_nor_a_link_leads_out_of_a_submission(tmp_path):
    write(tmp_path, {"other/gemm.cpp": VARIANT, "own/a.zip": zipped({"../../x.cpp": VARIANT})})
    (tmp_path / "own/gemm.cpp").symlink_to("../other/gemm.cpp")
    (tmp_path / "own/folder").symlink_to("../other")
    sources = sources_of(tmp_path / "own", {})
    assert sources.texts == {} and not list(tmp_path.parent.rglob("x.cpp"))
    assert sources.troubles == ["gemm.cpp cannot be read: it is a link or a device"]


@pytest.mark.parametrize(
    ("name", "make", "trouble"),
    [
        ("a.zip", lambda: zipped({"gemm.cpp": " " * 2_000_000}), "gemm.cpp has over 1.00 MB"),
        ("a.tgz", lambda: tarred({"data": " " * 51_000_000}), "a.tgz has over 50.0 MB"),
        ("a.zip", lambda: zipped({f"{n}.h": "" for n in range(2001)}), "over 2,000 source files"),
        ("a.zip", lambda: zipped({"gemm.cpp": VARIANT}, zipfile.ZIP_BZIP2), "Deflate"),
        ("a.zip", lambda: zipped({"gemm.cpp": VARIANT})[:-30], "is damaged"),
        ("a.tar", lambda: b"text", "is damaged"),
        ("a.rar", lambda: b"Rar!", "only zip, tar and tar.gz"),
    ],
)
def test_an_archive_past_a_limit_is_named(tmp_path, name, make, trouble):
    sources = sources_of(tmp_path, {name: make()})
    assert sources.texts == {} and trouble in sources.troubles[0]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Gemm.CPP", "gemm_old.cpp"], "Gemm.CPP"),
        (["final.cpp", "old/gemm.cpp"], "final.cpp"),
        (["gemm (2).cpp", "try.cpp"], "gemm (2).cpp"),
        (["gemm.cpp.TXT", "notes.txt"], "gemm.cpp"),
    ],
)
def test_the_solution_is_found_among_several_sources(tmp_path, names, expected):
    files = {name: f"int version{number};\n{VARIANT}" for number, name in enumerate(names)}
    assert chosen(tmp_path, {**files, "main.cpp": "int main() {}"}).name == expected


def test_notepads_copy_counts_only_where_the_file_itself_is_not_there(tmp_path):
    files = {"gemm.cpp.txt": "int old;" + VARIANT, "gemm.cpp": VARIANT, "report.pdf": ""}
    sources = sources_of(tmp_path / "one", files)
    assert (sources.texts, sources.passed_over) == ({"gemm.cpp": VARIANT}, ["report.pdf"])
    loose = class_of(tmp_path, {"ann.cpp.txt": VARIANT, "bo.cpp": VARIANT})
    assert loose["ann", "", False] == ["ann.cpp"]


def test_it_does_not_guess_between_two_solutions(tmp_path):
    with pytest.raises(Unreadable, match=r"a\.cpp, b\.cpp could be the solution"):
        chosen(tmp_path, {"a.cpp": VARIANT, "b.cpp": "int b;" + VARIANT})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_program_from_windows_brings_its_headers_and_their_sources(tmp_path, encoding):
    text = '#include "..\\Include\\TILES.H"\r\n#include "problem.hpp"\r\n' + VARIANT
    files = {"src/gemm.cpp": text.encode(encoding), "src/problem.hpp": "an old copy"}
    files |= {"include/tiles.h": "void tile();", "src/Tiles.cpp": "void tile() {}", "spare.h": ""}
    program = chosen(tmp_path, files)
    assert program.headers == {"tiles.h": "void tile();"}
    assert program.text.startswith('#include "tiles.h"\n#include "problem.hpp"\n')
    assert program.text.endswith("void tile() {}")


def test_comments_and_spaces_do_not_make_another_program(tmp_path):
    texts = [VARIANT, f"/* mine */ {VARIANT.replace(' ', '  ')} // really", "int x;" + VARIANT]
    prints = [chosen(tmp_path, {"gemm.cpp": text}).fingerprint for text in texts]
    assert prints[0] == prints[1] != prints[2]


@pytest.mark.parametrize(
    "roster",
    [
        "Student Ä\nStudent B\n",
        "\ufeffFirst name;Last name;Email address\r\nStudent;Ä;\r\n;;\r\nStudent;B;\r\n",
        "Course 7\n\nFULL NAME\tGroup\nStudent Ä\t1\nStudent B\t2",
        "First name,Name\nStudent,Ä\nStudent,B\n",
    ],
)
def test_a_roster_gives_the_absent_a_row(tmp_path, roster):
    students = read_roster(write(tmp_path, {"roster.csv": roster}) / "roster.csv")
    everyone = joined([Submission("astudent", entries=["file"])], students)
    assert [(each.name, each.entries) for each in everyone] == [
        ("Student Ä", ["file"]),
        ("Student B", []),
    ]


def test_namesakes_go_by_their_numbers_and_repositories_by_their_owners(tmp_path, capsys):
    roster = 'Student,ID,github_username\n  Points Possible,,\n"A, Student",1,\n"A, Student",2,\n'
    students = read_roster(write(tmp_path, {"r.csv": roster + "B,3,b-codes\n"}) / "r.csv")
    handed_in = [Submission("astudent", "2"), Submission("lab-1-b-codes"), Submission("stranger")]
    everyone = [(each.name, each.id) for each in joined(handed_in, students)]
    assert everyone == [("A, Student", "2"), ("B", "3"), ("stranger", ""), ("A, Student", "1")]
    assert "stranger" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("roster", "message"),
    [(b"Student \xc4", "CSV UTF-8"), ("a,b\nc,d\n", "needs a heading"), ("name\n", "0 students")],
)
def test_a_roster_that_cannot_be_read_is_refused(tmp_path, roster, message):
    with pytest.raises(UsageError, match=message):
        read_roster(write(tmp_path, {"roster.csv": roster}) / "roster.csv")


SHORTEST = 'kernel = "gemm"\n[openmp]\ntype = "double"\nsizes = { NI = 9 }\nthreads = 2\n'


def assignment_from(tmp_path, text):
    return read_assignment(write(tmp_path, {"assignment.toml": text}) / "assignment.toml")


def test_an_assignment_reads_back_as_it_was_written(tmp_path):
    windows = "\ufeff" + SHORTEST.replace("\n", "\r\n").replace("openmp", "OpenMP")
    assignment = assignment_from(tmp_path, windows)
    assert assignment.most_points == 100 and assignment.parts[0].target == "openmp"
    assert assignment_from(tmp_path, assignment_text(assignment)) == assignment


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SHORTEST.replace("threads", "thread"), r"'thread' in \[openmp\]: did you mean threads"),
        (SHORTEST.replace("2", "0"), r"threads in \[openmp\] must be from 1"),
        (SHORTEST.replace('kernel = "gemm"', ""), "either kernel or original"),
        (SHORTEST + "points_for_right = nan", "must be a number"),
        (SHORTEST + "bands = [{ from_percent = 5 }]", "points is missing in a band"),
        (
            SHORTEST + "bands = [{from_percent = 5, points = 9}, {from_percent = 9, points = 5}]",
            "must not give fewer points",
        ),
        (SHORTEST + "flags = -O2", "line 6"),
        ("#" * 70_000, "over 64 kB"),
    ],
    ids=range(8),
)
def test_a_mistake_in_an_assignment_is_named(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        assignment_from(tmp_path, text)


def test_each_halving_of_the_time_counts_the_same():
    percents = [Timing(1, speedup, 16).percent for speedup in (0.5, 1, 2, 4, 8, 16, 32)]
    assert percents == pytest.approx([-25, 0, 25, 50, 75, 100, 125])
    assert list(map(DEFAULT_SCALE.points_for_speed, percents)) == [0, 0, 15, 30, 45, 60, 60]


def test_more_runs_near_an_edge_halve_the_changes_between_two_gradings():
    noise = random.Random(1)

    def points(speedup, measures_further):
        timings = []
        while not timings or (measures_further and DEFAULT_SCALE.wants_another_run(timings)):
            timings.append(Timing(1, speedup * math.exp(noise.gauss(0, 0.05)), 12))
        return DEFAULT_SCALE.points_for_speed(Speed.of(timings).percent)

    speedups = [12 ** noise.random() for _ in range(2000)]
    once, further = (
        sum(points(speedup, way) != points(speedup, way) for speedup in speedups)
        for way in (False, True)
    )
    assert further < once / 2 and further < 0.05 * len(speedups)
