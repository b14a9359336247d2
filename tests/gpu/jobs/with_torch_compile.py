"""torch.compile, which makes Triton kernels for the GPU and C++ for the CPU."""

import torch
from torch._inductor import metrics


def function(x):
    return (x.sin() * x.exp()).softmax(dim=1).cumsum(dim=1)


torch.manual_seed(0)
values = torch.randn(64, 512)
for device in "cuda", "cpu":
    metrics.reset()
    # A cached graph would count no kernels.
    compiled = torch.compile(function, fullgraph=True, options={"fx_graph_cache": False})
    result = compiled(values.to(device))
    assert metrics.generated_kernel_count > 0
    torch.testing.assert_close(result.cpu(), function(values), rtol=1e-4, atol=1e-4)
print(f"torch.compile {torch.__version__} matches the CPU")
