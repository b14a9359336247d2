// Lists the CUDA devices, and squares some numbers on the first.
#include "../common/cuda_check.cuh"

__global__ void square(int *numbers)
{
	int index = blockIdx.x * blockDim.x + threadIdx.x;
	numbers[index] = index * index;
}

int main()
{
	int count = 0, runtime = 0, driver = 0;
	cudaError_t result = cudaGetDeviceCount(&count);
	if (result != cudaSuccess) {
		std::printf("no CUDA device: %s\n", cudaGetErrorString(result));
		return 2;
	}
	CHECK(cudaRuntimeGetVersion(&runtime));
	CHECK(cudaDriverGetVersion(&driver));
	std::printf("runtime %d, driver %d\n", runtime, driver);
	for (int i = 0; i < count; i++) {
		cudaDeviceProp device;
		CHECK(cudaGetDeviceProperties(&device, i));
		std::printf("%d: %s, sm_%d%d, %zu MiB\n", i, device.name, device.major,
			    device.minor, device.totalGlobalMem >> 20);
	}

	constexpr int size = 4096;
	int *numbers, wrong = 0;
	static int squares[size];
	CHECK(cudaMalloc(&numbers, sizeof squares));
	square<<<size / 256, 256>>>(numbers);
	CHECK(cudaGetLastError());
	CHECK(cudaMemcpy(squares, numbers, sizeof squares, cudaMemcpyDeviceToHost));
	for (int i = 0; i < size; i++)
		wrong += squares[i] != i * i;
	return report("the kernel's result", wrong);
}
