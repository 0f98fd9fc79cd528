"""`assign` finds a case that a GPU can time fairly, here with a model of a card."""

import pytest

from polybench_grading import sizing
from polybench_grading.assignment import Part
from polybench_grading.scale import DEFAULT_SCALE
from polybench_grading.timing import Run
from polybench_lab.report.text import UsageError


def fitted(monkeypatch, sizes, bytes_of, tuned_seconds, tuned_speedup):
    def measured(assignment, part):
        size, seconds = bytes_of(**part.sizes), tuned_seconds(**part.sizes)
        probe = {"slack_seconds": 6e-4 + size / 1e12}
        baseline = {"seconds": {"median": tuned_speedup * seconds}, "compulsory_bytes": size}
        runs.append(Run({"probe": probe}, baseline, tuned_speedup, seconds))
        return runs[-1]

    runs = []
    monkeypatch.setattr(sizing, "measured", measured)
    part = Part("cuda", "double", sizes, 1, "", 10, "cuda-simple", "cuda", DEFAULT_SCALE)
    return sizing.fitted(None, part, may_grow=True), runs


def test_a_stencil_gets_more_steps_and_keeps_its_grid(monkeypatch):
    part, runs = fitted(
        monkeypatch,
        {"TSTEPS": 500, "N": 1300},
        lambda TSTEPS, N: 16 * N**2,
        lambda TSTEPS, N: 2e-12 * TSTEPS * N**2,
        5,
    )
    assert (part.sizes["N"], part.target, len(runs)) == (1300, "cuda", 2)
    assert runs[-1].target_seconds >= 2 * runs[-1].least_seconds


def test_a_product_stops_growing_and_gets_a_target_that_can_be_timed(monkeypatch):
    part, runs = fitted(monkeypatch, {"N": 1100}, lambda N: 32 * N**2, lambda N: N**3 / 3e13, 15)
    assert max(run.baseline["compulsory_bytes"] for run in runs) < 1.1 * sizing.MOST_GPU_BYTES
    assert 2 <= part.target < 15
    assert runs[-1].baseline["seconds"]["median"] / part.target >= 1.5 * runs[-1].least_seconds


def test_a_kernel_that_only_reads_its_arrays_is_refused(monkeypatch):
    with pytest.raises(UsageError, match="too little work for each byte"):
        fitted(monkeypatch, {"N": 2000}, lambda N: 8 * N**2, lambda N: N**2 / 4e11, 5)
