"""`polybench compare`, and the reading of results files that it shares with `report`."""

import json
import os

import numpy as np
import pytest

from made_up_results import result, script, timing, write
from polybench_lab.report.reading import read_results
from product import polybench


@pytest.fixture
def compare(tmp_path, capsys):
    def run(old, new, *options, status=0, **new_machine):
        files = write(tmp_path / "old.json", old), write(tmp_path / "new.json", new, **new_machine)
        assert script("compare", *files, "--format", "json", *options) == status
        return json.loads(capsys.readouterr().out)

    return run


def verdicts(comparison):
    return [record["verdict"] for record in comparison["results"]]


def differences_in(found):
    return found.count("faster") + found.count("slower")


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    file = tmp_path_factory.mktemp("real") / "run.json"
    options = ["--variant", "seq,openmp-simple", "--threads", "1,2", "--repeat", 6]
    done = polybench("run", "atax", "--dataset", "MINI", *options, "--output", file)
    assert done.returncode == 0, done.stderr
    return file


def test_a_real_run_against_itself_made_slower(real, tmp_path):
    document = json.loads(real.read_text())
    seconds = document["results"][0]["seconds"]
    seconds["samples"] = [1000 * sample for sample in seconds["samples"]]
    (tmp_path / "slow é.json").write_text(json.dumps(document))
    done = polybench(
        "compare", real, "--fail-on-regression", "slow é.json", "--threshold=5", cwd=tmp_path
    )
    assert (done.returncode, done.stderr) == (1, "")
    assert "0 faster, 1 slower" in done.stdout
    assert "openmp-simple (2 threads)" in done.stdout


@pytest.mark.parametrize(
    ("new", "verdict", "status"),
    [
        (result(seconds=1.2e-3), "slower", 1),
        (result(seconds=0.8e-3), "faster", 0),
        (result(seconds=1.2e-3, count=5), "slower", 1),
        (result(seconds=1.03e-3, count=200, spread=0.001), "no different", 0),
        (result(seconds=1.2e-3, spread=0.8), "undecided", 3),
        (result(seconds=1, count=1), "slower", 1),
        (result(seconds=1.1e-3, count=1), "too few samples", 3),
        (result(seconds=0.9e-3, count=1), "too few samples", 0),
        (result(status="wrong"), "no longer right", 1),
        (result(status="skipped"), "not timed", 3),
    ],
)
def test_verdicts_and_what_a_gate_makes_of_them(compare, new, verdict, status):
    assert verdicts(compare([result()], [new])) == [verdict]
    compare([result()], [new], "--fail-on-regression", status=status)


def test_a_gate_says_what_it_could_not_judge(tmp_path, capsys):
    old = write(tmp_path / "old.json", [result("a"), result("b")])
    new = write(tmp_path / "new.json", [result("a", 1.2e-3, spread=0.8)])
    assert script("compare", old, new, "--fail-on-regression") == 3
    said = capsys.readouterr().err
    assert "cannot be ruled out in 1 result" in said and "only in old" in said


def test_the_threshold_can_be_chosen(compare):
    old, new = [result(spread=0.001)], [result(seconds=1.03e-3, spread=0.001)]
    assert verdicts(compare(old, new, "--threshold", "2%")) == ["slower"]


def test_noise_alone_is_rarely_a_difference_even_with_no_threshold(compare):
    random = np.random.default_rng(1)
    old, new = (
        [
            result(n=n) | {"seconds": {"samples": list(random.lognormal(0, 1, 20))}}
            for n in range(300)
        ]
        for _ in range(2)
    )
    assert differences_in(verdicts(compare(old, new, "--threshold", 0))) < 0.05 * 300


def noisy_run(seed, wander, slowdowns):
    """Each result jitters by 3%, around a speed that changes several times while it is sampled."""
    random = np.random.default_rng(seed)
    run = []
    for n, slowdown in enumerate(slowdowns):
        speeds = random.lognormal(0, wander) * random.lognormal(0, wander / 3, 4).repeat(10)
        samples = slowdown * speeds * random.lognormal(0, 0.03, 40)
        run.append(result(n=n) | {"seconds": {"samples": list(samples)}})
    return run


def test_noise_between_runs_is_no_difference_and_hides_no_large_one(compare):
    old, new = noisy_run(1, 0.05, [1] * 100), noisy_run(2, 0.05, [1.5] * 20 + [1] * 80)
    comparison = compare(old, new)
    found = verdicts(comparison)
    assert found[:20].count("slower") >= 17 and "no different" not in found[:20]
    assert differences_in(found[20:]) <= 3
    assert "noisy" in comparison["warnings"][0]


def drifted(factor, own_factor):
    """Eight results whose code stays, and one whose code changes with its factor."""
    others = [result(n=n, seconds=1e-3 * factor, provenance=f"p{n}") for n in range(8)]
    return [result("mine", 1e-3 * own_factor, provenance=str(own_factor)), *others]


@pytest.mark.parametrize(
    ("machine", "own", "verdict", "others"),
    [
        (1, 1.2, "slower", "no different"),
        (1.2, 1.2, "undecided", "same code"),
        (1.2, 1.5, "slower", "same code"),
        (0.8, 0.8, "undecided", "same code"),
        (2, 2, "undecided", "undecided"),
    ],
)
def test_unchanged_code_shows_the_drift_of_the_machine(compare, machine, own, verdict, others):
    comparison = compare(drifted(1, 1), drifted(machine, own))
    assert verdicts(comparison) == [verdict] + [others] * 8
    assert ("unchanged code moved" in "".join(comparison["warnings"])) == (machine != 1)


def test_a_change_in_all_results_alike_is_real_where_the_code_has_changed(compare):
    old = [result(n=n, provenance="old") for n in range(20)]
    new = [result(n=n, seconds=1.2e-3, provenance="new") for n in range(20)]
    assert verdicts(compare(old, new)) == ["slower"] * 20


def test_blocks_that_disagree_leave_a_small_change_undecided(compare):
    def run(medians):
        samples = [1e-3 * median for median in medians for _ in range(30)]
        return [result() | {"seconds": {"samples": samples, "blocks": [30] * 3}}]

    assert verdicts(compare(run([1, 1, 1]), run([1.1, 1.1, 1.1]))) == ["slower"]
    assert verdicts(compare(run([1, 1, 1.2]), run([1.1, 1.1, 0.9]))) == ["undecided"]


def test_the_program_and_the_scripts_agree_on_intervals_and_speedups(real):
    stored, read = json.loads(real.read_text())["results"], read_results(real).results
    for record, its in zip(stored, read, strict=True):
        ends = record["seconds"]["low"], record["seconds"]["high"]
        assert (its.time.low, its.time.high) == pytest.approx(ends, rel=0.01)
        assert read[0].time.over(its.time).value == pytest.approx(record["speedup"])


def test_many_real_changes_on_a_steady_machine_are_not_taken_for_noise(compare):
    comparison = compare(noisy_run(1, 0, [1] * 30), noisy_run(2, 0, [1.12, 0.5, 1] * 10))
    assert verdicts(comparison) == ["slower", "faster", "no different"] * 10


def test_real_changes_of_all_sizes_are_not_taken_for_noise(compare):
    slowdowns = np.linspace(1.15, 4, 30)
    comparison = compare(noisy_run(1, 0, [1] * 30), noisy_run(2, 0, slowdowns))
    assert verdicts(comparison) == ["slower"] * 30


def test_the_geometric_mean_is_of_the_timed_pairs(compare):
    old = [result("a"), result("b"), result("c", status="failed"), result("d")]
    comparison = compare(old, [result("e"), result("c"), result("b", 8e-3), result("a", 0.5e-3)])
    assert comparison["geometric_mean"] == pytest.approx(2)
    assert verdicts(comparison) == ["faster", "slower", "right again", "only in old", "only in new"]


def test_threads_and_knobs_are_paired_whatever_their_order(compare):
    old = [
        result(seconds=threads + tile, threads=threads, knobs={"tile": tile})
        for threads in (1, 2)
        for tile in (8, 16)
    ]
    assert verdicts(compare(old, old[::-1])) == ["no different"] * 4
    assert verdicts(compare(old[:1], old[1:2])) == ["slower"]
    assert verdicts(compare(old, [result(status="failed")])) == ["no longer right"] * 4
    assert verdicts(compare([result(status="failed")], old)) == ["right again"] * 4


def test_other_machines_flags_and_methods_are_warned_of(compare):
    assert compare([result()], [result()], revision="another")["warnings"] == []
    new = [result(compiled_with="gcc -O3 -ffast-math", cache="warm")]
    warnings = "\n".join(compare([result()], new, cpu="Other CPU")["warnings"])
    assert all(word in warnings for word in ("Other CPU", "-ffast-math", "warm"))


def refusal(capsys, *arguments):
    assert script(*arguments) == 2
    printed = capsys.readouterr()
    assert printed.out == "" and printed.err.count("\n") == 1
    return printed.err


def test_bad_usage(tmp_path, capsys):
    old, new = write(tmp_path / "a", [result()]), write(tmp_path / "b", [result(n=7)])
    assert "no result in common" in refusal(capsys, "compare", old, new)
    assert "--threshold" in refusal(capsys, "compare", old, old, "--threshold", "nan")
    assert "cannot be read" in refusal(capsys, "compare", old, tmp_path)
    assert "No such file" in refusal(capsys, "compare", old, tmp_path / "two\nlines")
    new.write_text('{"format": 1, "machine": {}, "results": [' + "{}," * 1_000_000 + "never read")
    assert "JSON of another shape" in refusal(capsys, "compare", old, new)
    os.truncate(new, 1_000_000_001)
    assert "over the limit of 1.00 GB" in refusal(capsys, "compare", old, new)


@pytest.mark.parametrize("command", ["report", "compare"])
@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b" \n", "is empty"),
        (b"kernel,variant\n", "not JSON"),
        (b"\x89PNG\xff\xfe", "not UTF-8"),
        (b'{"format": 1,,}', "not valid JSON at line 1"),
        (b"[1]", "another shape"),
        pytest.param(b"[" * 100_000, "another shape", id="deep"),
        (b'{"context": {}, "benchmarks": []}', "no format number"),
        (b'{"format": 2}', "newer format 2"),
        (b'{"format": 1, "machine": 3, "results": []}', "damaged heading"),
        (b'{"format": 1, "machine": {"cpu": "x"}, "results": []}', "holds no results"),
    ],
)
def test_a_file_that_is_not_results(tmp_path, capsys, monkeypatch, command, contents, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.json").write_bytes(contents)
    message = refusal(capsys, command, "bad.json", "bad.json")
    assert "'bad.json'" in message and cause in message
    assert os.listdir() == ["bad.json"]


@pytest.mark.parametrize(
    "damage",
    [
        {"kernel": None},
        {"variant": 3},
        {"sizes": {"N": "many"}},
        {"threads": 1.5},
        {"status": "fine"},
        {"status": "wrong"},
        {"operations": float("inf")},
        {"seconds": {"samples": []}},
        {"seconds": {"samples": ["1"]}},
        {"seconds": timing(-1)},
        {"seconds": timing(0)},
        {"seconds": timing(1) | {"blocks": [4, 4]}},
        {"seconds": timing(1) | {"blocks": [10, -1]}},
        {"seconds": timing(float("nan"))},
    ],
    ids=lambda damage: str(damage)[:40],
)
def test_a_damaged_result_is_named(tmp_path, capsys, damage):
    file = write(tmp_path / "bad.json", [result(), result() | damage])
    assert "damaged result, number 2" in refusal(capsys, "compare", file, file)


def test_a_file_cut_anywhere_is_truncated(real, tmp_path, capsys):
    whole, cut = real.read_bytes().rstrip(), tmp_path / "cut.json"
    for length in range(1, len(whole), 17):
        cut.write_bytes(whole[:length])
        assert "is truncated" in refusal(capsys, "compare", cut, real)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_reads_the_same(real, tmp_path, capsys, encoding):
    document = json.loads(real.read_text(), parse_int=float)
    text = json.dumps(document, indent="\t", sort_keys=True).replace("\n", "\r\n")
    (tmp_path / "saved.json").write_bytes(text.encode(encoding))
    assert script("compare", real, real) == 0
    expected = capsys.readouterr()
    assert script("compare", real, tmp_path / "saved.json") == 0
    assert capsys.readouterr() == expected
