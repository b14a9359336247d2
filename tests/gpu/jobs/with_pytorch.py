"""Each of PyTorch's GPU libraries, its profiler and its loader workers."""

import tempfile

import torch
import torch.distributed as distributed
from torch.profiler import ProfilerActivity, profile
from torch.utils.data import DataLoader, TensorDataset


def compare(function, *inputs):
    on_gpu = function(*(tensor.cuda() for tensor in inputs))
    assert on_gpu.is_cuda
    torch.testing.assert_close(on_gpu.cpu(), function(*inputs), rtol=1e-3, atol=1e-3)


torch.manual_seed(0)
torch.backends.cudnn.allow_tf32 = False
a, b = torch.randn(2, 256, 256)
compare(torch.matmul, a, b)
compare(torch.fft.fft2, a)
compare(torch.linalg.cholesky, a @ a.T + 256 * torch.eye(256))

with profile(activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA]) as profiler:
    compare(torch.nn.functional.conv2d, torch.randn(4, 8, 32, 32), torch.randn(16, 8, 3, 3))
events = profiler.events()
assert any(event.name == "aten::cudnn_convolution" for event in events)
assert any(event.device_type == torch.autograd.DeviceType.CUDA for event in events)

with tempfile.TemporaryDirectory() as folder:
    distributed.init_process_group("nccl", f"file://{folder}/store", rank=0, world_size=1)
    gathered = torch.zeros_like(a).cuda()
    distributed.all_gather_into_tensor(gathered, a.cuda())
    assert torch.equal(gathered.cpu(), a)
    distributed.destroy_process_group()

loader = DataLoader(TensorDataset(a), batch_size=32, num_workers=2, pin_memory=True)
assert torch.equal(torch.cat([batch.cuda() for (batch,) in loader]).cpu(), a)
print(f"PyTorch {torch.__version__} matches the CPU")
