"""Runs Polybench Lab from Python, and reads its results.

import polybench_lab as pb

def atax(A, x):
    return (A @ x) @ A

pb.run("atax", atax, "mine.cu", dataset="MEDIUM").to_pandas()
"""

from .program import check, run
from .results import PolybenchError, Record, Results, load

__all__ = ["PolybenchError", "Record", "Results", "check", "load", "run"]
