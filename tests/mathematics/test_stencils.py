from functools import cache

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from mathematics.arrays import assert_close, run_seq


def second_difference(n):
    return np.eye(n, k=-1) - 2 * np.eye(n) + np.eye(n, k=1)


def test_adi():
    steps, n = 4, 13
    given, made = run_seq("adi", TSTEPS=steps, N=n)

    def solve_columns(grid, along, across):
        system = np.eye(n)
        system[1:-1] -= along * second_difference(n)[1:-1]
        known = grid + across * grid @ second_difference(n)
        known[[0, -1]] = 1
        return np.linalg.solve(system, known)

    u, weight = given.u, n * n / steps
    for _ in range(steps):
        v = solve_columns(u, weight, weight / 2)
        u[1:-1] = solve_columns(v.T, weight / 2, weight).T[1:-1]
    assert_close(made.u, u)


def test_fdtd_2d():
    given, made = run_seq("fdtd-2d", TMAX=5, NX=11, NY=17)
    ex, ey, hz = given.ex, given.ey, given.hz
    for source in given.fict:
        ey[0] = source
        ey[1:] -= np.diff(hz, axis=0) / 2
        ex[:, 1:] -= np.diff(hz, axis=1) / 2
        hz[:-1, :-1] -= 0.7 * (np.diff(ex, axis=1)[:-1] + np.diff(ey, axis=0)[:, :-1])
    assert_close(made.ex, ex)
    assert_close(made.ey, ey)
    assert_close(made.hz, hz)


def test_heat_3d():
    given, made = run_seq("heat-3d", TSTEPS=3, N=9)
    for source, target in [(given.A, given.B), (given.B, given.A)] * 3:
        around = sum(np.roll(source, shift, axis) for shift in (-1, 1) for axis in range(3))
        target[1:-1, 1:-1, 1:-1] = (source / 4 + around / 8)[1:-1, 1:-1, 1:-1]
    assert_close(made.A, given.A)


def test_jacobi_1d():
    given, made = run_seq("jacobi-1d", TSTEPS=4, N=23)
    for source, target in [(given.A, given.B), (given.B, given.A)] * 4:
        target[1:-1] = np.convolve(source, [0.33333] * 3, "valid")
    assert_close(made.A, given.A)


def test_seidel_2d():
    steps, n = 3, 11
    given, made = run_seq("seidel-2d", TSTEPS=steps, N=n)
    band = np.eye(n, k=-1) + np.eye(n) + np.eye(n, k=1)
    interior = np.pad(np.ones((n - 2, n - 2), bool), 1).reshape(-1, 1)
    average = np.where(interior, np.kron(band, band) / 9, np.eye(n * n))
    # Gauss-Seidel in matrix form: the lower triangle acts on new values, the rest on old ones.
    step = np.linalg.solve(np.eye(n * n) - np.tril(average, -1), np.triu(average))
    assert_close(made.A.ravel(), np.linalg.matrix_power(step, steps) @ given.A.ravel())


@pytest.mark.parametrize("sizes", [{"NI": 12, "NJ": 17}, {"NI": 7, "NJ": 12, "NK": 9}])
def test_convolution(sizes):
    rank = len(sizes)
    given, made = run_seq(f"convolution-{rank}d", **sizes)
    windows = sliding_window_view(given.A, given.w.shape)
    given.B[(slice(1, -1),) * rank] = np.tensordot(windows, given.w, rank)
    assert_close(made.B, given.B)


def test_deriche():
    given, made = run_seq("deriche", W=19, H=26)
    alpha = 0.25
    e, f = np.exp(-alpha), np.exp(-2 * alpha)
    k = (1 - e) ** 2 / (1 + 2 * alpha * e - 1 / f)

    def filter_matrix(n):
        one, delay = np.eye(n), np.eye(n, k=-1)
        feedback = np.linalg.inv(one - 2**-alpha * delay + f * delay @ delay)
        forward = feedback @ (one + e * (alpha - 1) * delay)
        backward = feedback @ (e * (alpha + 1) * delay - f * delay @ delay)
        return k * (forward + backward.T)

    assert_close(made.imgOut, filter_matrix(19) @ given.imgIn @ filter_matrix(26).T)


def test_floyd_warshall():
    given, made = run_seq("floyd-warshall", N=50)
    assert (given.path <= 100).any(axis=1).sum() >= 45
    shortest = given.path.astype(np.int64)
    for _ in range(6):  # each min-plus squaring doubles the edges that a path may have
        shortest = np.minimum(shortest, (shortest[:, :, None] + shortest).min(axis=1))
    assert np.array_equal(made.path, shortest)


def test_nussinov():
    n = 41
    given, made = run_seq("nussinov", N=n)
    assert set(given.seq) == {0, 1, 2, 3}

    @cache
    def pairs(first, last):
        """The first base is either unpaired or has one partner."""
        if first >= last:
            return 0
        partners = [k for k in range(first + 2, last + 1) if given.seq[first] + given.seq[k] == 3]
        paired = [1 + pairs(first + 1, k - 1) + pairs(k + 1, last) for k in partners]
        return max([pairs(first + 1, last), *paired])

    assert np.array_equal(made.table, [[pairs(i, j) for j in range(n)] for i in range(n)])
