"""A JAX function, which takes ptxas, nvlink and libdevice."""

import os

import jax
import jax.numpy as jnp
import numpy as np


@jax.jit
def function(x):
    return jnp.arctan(jnp.matmul(x, x.T, precision="highest")).sum(axis=0)


os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
values = np.random.default_rng(0).standard_normal((128, 128), dtype=np.float32)
result = function(jax.device_put(values, jax.devices("gpu")[0]))
assert result.device.platform == "gpu"
np.testing.assert_allclose(result, np.arctan(values @ values.T).sum(axis=0), rtol=1e-3, atol=1e-3)
print(f"JAX {jax.__version__} matches the CPU")
