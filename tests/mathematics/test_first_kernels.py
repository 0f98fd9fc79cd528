from mathematics.arrays import ALPHA, BETA, assert_close, run_seq


def test_atax():
    given, made = run_seq("atax", M=31, N=45)
    assert_close(made.y, given.A.T @ (given.A @ given.x))


def test_gemm():
    given, made = run_seq("gemm", NI=21, NJ=34, NK=29)
    assert_close(made.C, ALPHA * given.A @ given.B + BETA * given.C)


def test_jacobi_2d():
    given, made = run_seq("jacobi-2d", TSTEPS=4, N=19)
    a, b = given.A, given.B
    for source, target in [(a, b), (b, a)] * 4:
        vertical = source[:-2, 1:-1] + source[1:-1, 1:-1] + source[2:, 1:-1]
        target[1:-1, 1:-1] = (vertical + source[1:-1, :-2] + source[1:-1, 2:]) / 5
    assert_close(made.A, a)
