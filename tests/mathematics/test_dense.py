import numpy as np

from mathematics.arrays import ALPHA, BETA, assert_close, run_seq


def test_2mm():
    given, made = run_seq("2mm", NI=13, NJ=22, NK=17, NL=29)
    assert_close(made.D, ALPHA * given.A @ given.B @ given.C + BETA * given.D)


def test_3mm():
    given, made = run_seq("3mm", NI=13, NJ=22, NK=17, NL=29, NM=11)
    assert_close(made.G, given.A @ given.B @ given.C @ given.D)


def test_doitgen():
    given, made = run_seq("doitgen", NQ=5, NR=7, NP=19)
    assert given.A.shape == (7, 5, 19)
    assert_close(made.A, given.A @ given.C4)


def test_symm():
    given, made = run_seq("symm", M=21, N=34)
    assert np.isnan(given.A[np.triu_indices(21, 1)]).all()
    whole = np.tril(given.A) + np.tril(given.A, -1).T
    assert_close(made.C, ALPHA * whole @ given.B + BETA * given.C)


def test_syrk():
    given, made = run_seq("syrk", M=21, N=34)
    updated = ALPHA * given.A @ given.A.T + BETA * given.C
    assert_close(made.C, np.tril(updated) + np.triu(given.C, 1))


def test_syr2k():
    given, made = run_seq("syr2k", M=21, N=34)
    product = given.A @ given.B.T
    updated = ALPHA * (product + product.T) + BETA * given.C
    assert_close(made.C, np.tril(updated) + np.triu(given.C, 1))


def test_trmm():
    given, made = run_seq("trmm", M=21, N=34)
    assert np.isnan(given.A[np.triu_indices(21)]).all()
    unit_lower = np.tril(given.A, -1) + np.eye(21)
    assert_close(made.B, ALPHA * unit_lower.T @ given.B)


def test_correlation():
    given, made = run_seq("correlation", M=21, N=34)
    deviation = given.data.std(axis=0)
    assert (deviation <= 0.1).sum() == 1
    left_unscaled = np.where(deviation <= 0.1, deviation, 1)
    expected = np.corrcoef(given.data, rowvar=False) * np.outer(left_unscaled, left_unscaled)
    np.fill_diagonal(expected, 1)
    assert_close(made.corr, expected)


def test_covariance():
    given, made = run_seq("covariance", M=21, N=34)
    assert_close(made.cov, np.cov(given.data, rowvar=False))
