"""Lopsided cases, for which the tuned OpenMP variants share out their work in other ways."""

import os

import pytest

from product import results

CASES = [
    # A small C and a long k: the threads share out k.
    ("gemm", "NI=19,NJ=27,NK=9001"),
    ("3mm", "NI=17,NJ=21,NK=5003,NL=300,NM=7001"),
    ("syr2k", "M=6007,N=23"),
    ("correlation", "M=21,N=7001"),
    # A few rows against a large matrix.
    ("symm", "M=17,N=20011"),
    ("doitgen", "NQ=5,NR=7,NP=613"),
    # More than one block of C4, and more than one band of rows to mirror.
    ("doitgen", "NQ=23,NR=29,NP=419"),
    ("covariance", "M=1601,N=19"),
    # Too few columns for the threads.
    ("trmm", "M=601,N=11"),
    # A few long rows.
    ("atax", "M=23,N=50021"),
    ("bicg", "M=50021,N=23"),
    # A few long lines, in either direction.
    ("deriche", "W=19,H=7001"),
    ("deriche", "W=7001,H=19"),
    # Time tiles that are cut along both axes, with and without folding.
    ("heat-3d", "TSTEPS=21,N=67"),
    ("heat-3d", "TSTEPS=5,N=67"),
    ("fdtd-2d", "TMAX=30,NX=17,NY=5003"),
    # Folded rows that get padding.
    ("fdtd-2d", "TMAX=13,NX=21,NY=1024"),
    ("jacobi-2d", "TSTEPS=9,N=512"),
]


@pytest.mark.parametrize(("kernel", "sizes"), CASES)
@pytest.mark.parametrize("granted", [7, 3])
def test_the_result_is_right_with_all_threads_and_with_fewer(kernel, sizes, granted):
    options = ["--variant", "openmp", "--size", sizes, "--threads", 7]
    found = results("check", kernel, *options, env=os.environ | {"OMP_THREAD_LIMIT": str(granted)})
    assert {result["status"] for result in found} == {"ok"}
