"""CuPy's kernels, which NVRTC compiles, and its cuBLAS and cuFFT."""

import cupy as cp
import numpy as np

values = np.random.default_rng(0).standard_normal((128, 128))
on_gpu = cp.asarray(values)
cube = cp.ElementwiseKernel("float64 x", "float64 y", "y = x * x * x", "cube")
np.testing.assert_allclose(cube(on_gpu).sum(axis=0).get(), (values**3).sum(axis=0), atol=1e-9)
np.testing.assert_allclose((on_gpu @ on_gpu).get(), values @ values, atol=1e-9)
np.testing.assert_allclose(cp.fft.fft(on_gpu).get(), np.fft.fft(values), atol=1e-9)
print(f"CuPy {cp.__version__} matches the CPU")
