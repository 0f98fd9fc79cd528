"""What `seq` was given and what it made, for holding against NumPy."""

import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from product import results

ALPHA, BETA = 1.5, 1.2


def run_seq(kernel, **sizes):
    """The inputs and the outputs of `seq` in double, with the arrays as attributes."""
    with tempfile.TemporaryDirectory() as folder:
        size_list = ",".join(f"{name}={value}" for name, value in sizes.items())
        options = ["--variant", "seq", "--type", "double", "--seed", 7, "--size", size_list]
        results("check", kernel, *options, "--save-arrays", folder)
        return [
            SimpleNamespace(
                **{file.stem: np.load(file) for file in Path(folder, kernel, side).iterdir()}
            )
            for side in ("input", "seq")
        ]


def assert_close(actual, expected, tolerance=1e-12):
    assert actual.shape == expected.shape
    assert np.abs(actual - expected).max() <= tolerance * np.abs(expected).max()
