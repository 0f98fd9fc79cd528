from functools import partial

import jax

ARRAYS = "jax:cuda"  # or "jax:cpu"
jax.config.update("jax_enable_x64", True)


def swept(old: jax.Array, new: jax.Array) -> jax.Array:
    total = old[1:-1, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:] + old[2:, 1:-1] + old[:-2, 1:-1]
    return new.at[1:-1, 1:-1].set(0.2 * total)


def step(_: int, grids: tuple[jax.Array, jax.Array]) -> tuple[jax.Array, jax.Array]:
    A, B = grids
    B = swept(A, B)
    return swept(B, A), B


# With a known number of steps, the GPU need not ask the host after each whether to go on.
@partial(jax.jit, static_argnames="steps")
def jacobi_2d(steps: int, A: jax.Array, B: jax.Array) -> jax.Array:
    A, B = jax.lax.fori_loop(0, steps, step, (A, B))
    return A
