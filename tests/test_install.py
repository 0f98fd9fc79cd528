"""An installed copy of the build under test, and a package of it."""

import os
import shutil
import subprocess

import pytest

from product import BUILD, FOLDERS, ROOT, make

VERSION = (ROOT / "VERSION").read_text().strip()
CLASSIC = FOLDERS["atax"] / "atax.c"


def install(prefix):
    command = [ROOT / "packaging/install.sh", BUILD, prefix]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def files_under(folder):
    return {file: file.lstat().st_mtime_ns for file in folder.rglob("*")}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Staged in one place and used in another."""
    folder = tmp_path_factory.mktemp("install")
    done = install(folder / "stage")
    assert done.returncode == 0, done.stderr
    yield (folder / "stage").rename(folder / "my tools")
    shutil.rmtree(folder)


def shell(commands, prefix, folder, status=0):
    environment = os.environ | {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
        "XDG_CACHE_HOME": str(folder / "Zoë's cache"),
    }
    done = subprocess.run(
        ["bash", "-ec", commands], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_an_assignment_from_new_to_the_report_leaves_the_copy_as_it_was(prefix, tmp_path):
    before = files_under(prefix)
    shown = shell(
        """polybench --version
        polybench new atax mine.cpp
        polybench new atax old.c
        polybench run atax --dataset MINI --repeat 1 --with mine.cpp old.c -o mine.json
        polybench report mine.json""",
        prefix,
        tmp_path,
    )
    assert shown.startswith(f"polybench {VERSION} (") and "run make" not in shown
    assert "mine" in (tmp_path / "report.html").read_text()
    assert files_under(prefix) == before
    links = [file for file in [*before, *tmp_path.rglob("*")] if file.is_symlink()]
    assert not [link for link in links if link.resolve().is_relative_to(ROOT)]


def test_it_measures_the_ceilings(prefix, tmp_path):
    environment = "OCL_ICD_VENDORS=/nonexistent"
    command = f"{environment} polybench devices --measure --even-if-busy"
    assert "read bandwidth" in shell(command, prefix, tmp_path)


def test_a_new_kernel_needs_no_checkout(prefix, tmp_path):
    shell("polybench new --kernel sums", prefix, tmp_path)
    command = "polybench run --original sums/sums.c --dataset MINI --toolchain gcc"
    assert "1.00×" in shell(command, prefix, tmp_path)


def test_pkg_config_finds_the_library(prefix, tmp_path):
    flags = f"-DPOLYBENCH_TIME -DMINI_DATASET '{CLASSIC}'"
    build = f'eval gcc "{flags}" "$(pkg-config --cflags --libs polybench)"'
    assert float(shell(f"{build}; ./a.out", prefix, tmp_path)) >= 0


@pytest.mark.skipif(not shutil.which("cmake"), reason="needs CMake")
@pytest.mark.parametrize("target", ["polybench", "source"])
def test_cmake_finds_the_library(prefix, tmp_path, target):
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.16)
        project(old C)
        find_package(Polybench REQUIRED)
        add_executable(atax "{CLASSIC}")
        target_compile_definitions(atax PRIVATE POLYBENCH_TIME MINI_DATASET)
        target_link_libraries(atax Polybench::{target})""")
    assert float(shell("(cmake . && make) >&2; ./atax", prefix, tmp_path).split()[0]) >= 0


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("bu", "burn"),
        ("run jac", "jacobi-1d jacobi-2d"),
        ("run atax,sten", "atax,stencils"),
        ("run atax --data", "--dataset"),
        ("run --dataset MINI,S", "MINI,SMALL"),
        ("run --variant seq,openm", "seq,openmp seq,openmp-simple seq,openmp-target"),
        ("run --cache w", "warm"),
        ("report --base", "--baseline"),
        ("run atax --with mi", ""),
    ],
)
def test_completion(prefix, tmp_path, line, expected):
    script = f"""source '{prefix}/share/bash-completion/completions/polybench'
        COMP_WORDS=(polybench {line}) COMP_CWORD={len(line.split())}
        _polybench polybench "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[*]}}"
    """
    assert shell(script, prefix, tmp_path).strip() == expected


def test_a_folder_that_is_not_ours_is_left_alone(tmp_path):
    (tmp_path / "lib/polybench").mkdir(parents=True)
    (tmp_path / "lib/polybench/thesis.tex").write_text("mine")
    before = files_under(tmp_path)
    done = install(tmp_path)
    assert (done.returncode, "another PREFIX" in done.stderr) == (2, True)
    assert files_under(tmp_path) == before


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs dpkg-dev")
@pytest.mark.skipif((BUILD / "deps/usr").exists(), reason="needs the system's own libraries")
def test_the_package_runs_and_does_not_require_cuda(tmp_path):
    subprocess.run([ROOT / "packaging/package.sh", BUILD, tmp_path], cwd=ROOT, check=True)
    shown = shell(
        """dpkg-deb --field ./*.deb Depends
        dpkg-deb --extract ./*.deb root
        polybench run gemm --dataset MINI --repeat 1 --variant openmp""",
        tmp_path / "root/usr",
        tmp_path,
    )
    assert "libfmt" in shown and "cuda" not in shown.splitlines()[0]


@pytest.mark.full
def test_make_install_from_a_clone_that_is_then_gone(tmp_path):
    clone = tmp_path / "clone"
    subprocess.run(["git", "clone", "--quiet", ROOT.as_uri(), clone], check=True)
    done = make("install", "KERNEL=atax", f"DESTDIR={tmp_path}", "PREFIX=/opt/lab", cwd=clone)
    assert done.returncode == 0, done.stderr
    shutil.rmtree(clone)
    commands = "polybench new atax mine.cpp; polybench run atax --dataset MINI --with mine.cpp"
    assert "Ranking" in shell(commands, tmp_path / "opt/lab", tmp_path)
