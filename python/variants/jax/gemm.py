import jax

ARRAYS = "jax:cuda"  # or "jax:cpu"
jax.config.update("jax_enable_x64", True)
# By default a GPU would multiply floats in TF32.
jax.config.update("jax_default_matmul_precision", "highest")


@jax.jit
def gemm(alpha: float, beta: float, A: jax.Array, B: jax.Array, C: jax.Array) -> jax.Array:
    return alpha * (A @ B) + beta * C
