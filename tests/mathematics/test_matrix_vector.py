import numpy as np

from mathematics.arrays import ALPHA, BETA, assert_close, run_seq


def test_bicg():
    given, made = run_seq("bicg", M=31, N=45)
    assert_close(made.s, given.A.T @ given.r)
    assert_close(made.q, given.A @ given.p)


def test_mvt():
    given, made = run_seq("mvt", N=37)
    assert_close(made.x1, given.x1 + given.A @ given.y_1)
    assert_close(made.x2, given.x2 + given.A.T @ given.y_2)


def test_gemver():
    given, made = run_seq("gemver", N=37)
    updated = given.A + np.outer(given.u1, given.v1) + np.outer(given.u2, given.v2)
    x = given.x + BETA * updated.T @ given.y + given.z
    assert_close(made.A, updated)
    assert_close(made.x, x)
    assert_close(made.w, given.w + ALPHA * updated @ x)


def test_gesummv():
    given, made = run_seq("gesummv", N=37)
    assert_close(made.y, (ALPHA * given.A + BETA * given.B) @ given.x)


def test_trisolv():
    given, made = run_seq("trisolv", N=37)
    assert_close(made.x, np.linalg.solve(np.tril(given.L), given.b))


def test_durbin():
    given, made = run_seq("durbin", N=37)
    index = np.arange(37)
    toeplitz = np.append(1, given.r)[np.abs(index[:, None] - index)]
    assert np.linalg.eigvalsh(toeplitz).min() > 0
    assert_close(made.y, np.linalg.solve(toeplitz, -given.r))
