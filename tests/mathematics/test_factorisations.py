import numpy as np
import pytest

from mathematics.arrays import assert_close, run_seq


def product_of_factors(factors):
    return (np.tril(factors, -1) + np.eye(len(factors))) @ np.triu(factors)


def test_cholesky():
    given, made = run_seq("cholesky", N=37)
    symmetric = np.tril(given.A) + np.tril(given.A, -1).T
    assert_close(np.tril(made.A), np.linalg.cholesky(symmetric))


def test_lu():
    given, made = run_seq("lu", N=37)
    assert_close(product_of_factors(made.A), given.A)


def test_ludcmp():
    given, made = run_seq("ludcmp", N=37)
    assert_close(product_of_factors(made.A), given.A)
    assert_close(made.x, np.linalg.solve(given.A, given.b))


@pytest.mark.parametrize(("m", "n"), [(41, 29), (29, 41)])
def test_gramschmidt(m, n):
    given, made = run_seq("gramschmidt", M=m, N=n)
    q, r = np.linalg.qr(given.A)
    signs = np.sign(np.diag(r))
    assert_close(made.Q[:, : len(signs)], q * signs)
    assert_close(made.R[: len(signs)], r * signs[:, None])
