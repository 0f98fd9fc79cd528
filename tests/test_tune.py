"""`polybench tune` and its store, on a variant whose knobs decide how long it sleeps."""

import json
import os
import shutil
import subprocess
import time

import pytest

from product import PROGRAM, opencl_devices, polybench, results

SLEEPER = """
#include <unistd.h>
#include "openmp/variant.hpp"
#include "problem.hpp"

void sleeper(Atax<double> p, seq::Context& cpu) {
  const int nap = cpu.knob("nap", {%s});
  if (nap == 0) return;
  usleep(1000 * nap);
  for (Index j = 0; j < p.A.cols(); j++) p.y[j] = 0;
  for (Index i = 0; i < p.A.rows(); i++) {
    double dot = 0;
    for (Index j = 0; j < p.A.cols(); j++) dot += p.A[i][j] * p.x[j];
    for (Index j = 0; j < p.A.cols(); j++) p.y[j] += p.A[i][j] * dot;
  }
}
POLYBENCH_VARIANT(seq, sleeper);
"""
BAD_DEFAULT = "40, 1"


class Lab:
    def __init__(self, folder, naps=BAD_DEFAULT):
        self.file = folder / "sleeper.cpp"
        self.file.write_text(SLEEPER % naps)
        self.store = folder / "polybench/tuning"
        self.environment = os.environ | {"XDG_CACHE_HOME": str(folder)}
        self.case = ["atax", "--dataset", "MINI", "--variant", "sleeper", "--with", self.file]

    def tune(self, *options):
        return polybench("tune", *self.case, *options, env=self.environment)

    def start_tuner(self):
        command = [PROGRAM, "tune", *self.case]
        return subprocess.Popen(command, env=self.environment, stdout=subprocess.DEVNULL)

    def run(self, *options):
        """The result, and the warnings."""
        options = ["--repeat", 1, "--format", "json", *options]
        done = polybench("run", *self.case, *options, env=self.environment)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["results"][0], done.stderr

    def entries(self):
        return sorted(self.store.glob("*.json"))


@pytest.fixture(scope="module")
def first_lab(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("tuned"))
    done = lab.tune()
    assert (done.returncode, "kept nap=1" in done.stdout) == (0, True), done.stdout + done.stderr
    return lab


@pytest.fixture
def tuned(first_lab, tmp_path):
    lab = Lab(tmp_path)
    lab.file, lab.case = first_lab.file, first_lab.case
    shutil.copytree(first_lab.store, lab.store)
    return lab


def test_a_run_recovers_from_a_bad_default_and_says_so(tuned):
    result, warnings = tuned.run()
    assert (result["knobs"], result["tuned"], warnings) == ({"nap": 1}, {"nap": 1}, "")
    assert "tuned" in polybench("run", *tuned.case, "--repeat", 1, env=tuned.environment).stdout


@pytest.mark.parametrize("options", [["--no-tuning"], ["--knob", "nap=40"]])
def test_the_user_overrules_the_store(tuned, options):
    result, _ = tuned.run(*options)
    assert (result["knobs"], "tuned" in result) == ({"nap": 40}, False)


def test_tuning_serves_sizes_of_its_class_alone(tuned):
    assert "tuned" in tuned.run("--size", "N=43")[0]
    assert "tuned" not in tuned.run("--size", "N=4000")[0]


def test_new_tuning_makes_a_result_stale(tuned):
    assert tuned.run()[0]["provenance"] != tuned.run("--no-tuning")[0]["provenance"]


def test_a_good_default_stands(tmp_path):
    lab = Lab(tmp_path, "1, 40")
    assert "the default stands" in lab.tune().stdout
    assert lab.entries() == []


def test_a_fast_but_wrong_candidate_is_reported_and_not_kept(tmp_path):
    lab = Lab(tmp_path, "40, 0, 1")
    done = lab.tune()
    assert (done.returncode, "with the knobs nap=0" in done.stdout) == (1, True)
    assert lab.run()[0]["tuned"] == {"nap": 1}


def test_a_budget_that_is_too_short_loses_nothing(tuned):
    before = [file.read_text() for file in tuned.entries()]
    done = tuned.tune("--budget", 0.2)
    assert (done.returncode, "time" in done.stdout) == (0, True)
    assert [file.read_text() for file in tuned.entries()] == before


def changed(**members):
    return lambda text: json.dumps(json.loads(text) | members)


@pytest.mark.parametrize(
    ("spoil", "warning"),
    [
        (lambda text: "", "is damaged"),
        (lambda text: text[: len(text) // 2], "is damaged"),
        (lambda text: "[]", "is damaged"),
        (lambda text: "[" * 100_000, "is damaged"),
        (changed(knobs={"nap": 40}), "is damaged"),
        (changed(knobs={"nap": "one"}), "is damaged"),
        (changed(code="0"), "other code"),
        (changed(driver="0.1"), "another driver"),
    ],
)
def test_a_bad_entry_is_set_aside_with_one_warning(tuned, spoil, warning):
    [entry] = tuned.entries()
    entry.write_text(spoiled := spoil(entry.read_text()))
    result, warnings = tuned.run()
    assert ("tuned" in result, warnings.count("\n"), warning in warnings) == (False, 1, True)
    assert [file.read_text() for file in tuned.store.iterdir()] == [spoiled]
    assert tuned.run()[1] == ""


def test_edited_code_loses_its_tuning(tuned, tmp_path):
    result, warnings = Lab(tmp_path, "41, 1").run()
    assert (result["knobs"], "other code" in warnings) == ({"nap": 41}, True)


def test_an_entry_of_a_newer_format_stays_for_its_owner(tuned):
    [entry] = tuned.entries()
    entry.write_text(changed(format=2)(entry.read_text()))
    result, warnings = tuned.run()
    assert ("tuned" in result, "newer format" in warnings) == (False, True)
    assert tuned.entries() == [entry]


def test_an_entry_that_an_editor_saved_again_still_serves(tuned):
    [entry] = tuned.entries()
    text = json.dumps(json.loads(entry.read_text()), indent=4, sort_keys=True)
    entry.write_bytes(("\ufeff" + text.replace("\n", "\r\n")).encode())
    assert tuned.run()[0]["tuned"] == {"nap": 1}


def test_the_store_survives_a_kill_and_two_tuners(tuned):
    tuners = [tuned.start_tuner() for _ in range(3)]
    time.sleep(0.5)
    tuners[0].kill()
    assert [tuner.wait() for tuner in tuners] == [-9, 0, 0]
    result, warnings = tuned.run()
    assert (result["tuned"], warnings, len(tuned.entries())) == ({"nap": 1}, "", 1)


def test_a_write_that_is_cut_short_leaves_the_old_entry(tuned):
    command = ["prlimit", "--fsize=100", PROGRAM, "tune", *tuned.case]
    assert subprocess.run(command, env=tuned.environment, capture_output=True).returncode != 0
    result, warnings = tuned.run()
    assert (result["tuned"], warnings) == ({"nap": 1}, "")


def test_without_a_cache_folder_tuning_is_refused_at_once():
    environment = {k: v for k, v in os.environ.items() if k not in ("HOME", "XDG_CACHE_HOME")}
    done = polybench("tune", env=environment)
    assert (done.returncode, "set HOME or XDG_CACHE_HOME" in done.stderr) == (2, True)


def test_unasked_it_takes_the_tuned_variants(tmp_path):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    case = ["gemm", "--dataset", "MINI"]
    done = polybench("tune", *case, "--budget", 30, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "openmp" in done.stdout and "simple" not in done.stdout and "blas" not in done.stdout
    assert "opencl" in done.stdout or not opencl_devices()
    assert results("run", *case, "--variant", "openmp", env=environment)[0]["status"] == "ok"
