"""A Triton kernel, which takes ldconfig, a C compiler and Python's headers."""

import torch
import triton
import triton.language as tl


@triton.jit
def scaled_sine(source, target, count, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < count
    tl.store(target + offsets, 3 * tl.sin(tl.load(source + offsets, mask=inside)), mask=inside)


values = torch.linspace(-3, 3, 10_000)
result = torch.zeros_like(values).cuda()
scaled_sine[(triton.cdiv(len(values), 256),)](values.cuda(), result, len(values), BLOCK=256)
torch.testing.assert_close(result.cpu(), 3 * values.sin(), rtol=1e-4, atol=1e-4)
print(f"Triton {triton.__version__} matches the CPU")
