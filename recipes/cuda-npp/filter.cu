// Gives each pixel of an image the largest value of its 3 by 3 neighbourhood, with NPP.
#include "../common/cuda_check.cuh"

#include <algorithm>
#include <nppi_filtering_functions.h>

static NppStreamContext default_stream()
{
	cudaDeviceProp device;
	CHECK(cudaGetDeviceProperties(&device, 0));
	NppStreamContext context = {};
	context.nMultiProcessorCount = device.multiProcessorCount;
	context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
	context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
	context.nSharedMemPerBlock = device.sharedMemPerBlock;
	context.nCudaDevAttrComputeCapabilityMajor = device.major;
	context.nCudaDevAttrComputeCapabilityMinor = device.minor;
	return context;
}

int main()
{
	constexpr int side = 512;
	Npp8u *image;
	CHECK(cudaMallocManaged(&image, 2 * side * side));
	Npp8u *result = image + side * side;
	for (unsigned i = 0; i < side * side; i++)
		image[i] = i * 2654435761U >> 24;
	CHECK(nppiFilterMax_8u_C1R_Ctx(image + side + 1, side, result + side + 1, side,
				       { side - 2, side - 2 }, { 3, 3 }, { 1, 1 },
				       default_stream()));
	CHECK(cudaDeviceSynchronize());

	int wrong = 0;
	for (int y = 1; y < side - 1; y++)
		for (int x = 1; x < side - 1; x++) {
			Npp8u largest = 0;
			for (int i = 0; i < 9; i++)
				largest = std::max(largest,
						   image[(y + i / 3 - 1) * side + x + i % 3 - 1]);
			wrong += largest != result[y * side + x];
		}
	return report("the filtered image", wrong);
}
