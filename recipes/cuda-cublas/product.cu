// Multiplies two matrices with cuBLAS. Their entries are small integers, so the result is exact.
#include "../common/cuda_check.cuh"

#include <cublas_v2.h>

int main()
{
	constexpr int n = 256;
	float *a, one = 1, zero = 0;
	CHECK(cudaMallocManaged(&a, 3 * n * n * sizeof *a));
	float *b = a + n * n, *c = b + n * n;
	for (int i = 0; i < n * n; i++) {
		a[i] = i % 7;
		b[i] = i % 5 - 2;
	}
	cublasHandle_t handle;
	CHECK(cublasCreate(&handle));
	CHECK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, b, n, &zero, c,
			  n));
	CHECK(cudaDeviceSynchronize());

	int wrong = 0;
	for (int i = 0; i < n * n; i++) {
		float sum = 0;
		for (int k = 0; k < n; k++)
			sum += a[k * n + i % n] * b[i / n * n + k];
		wrong += sum != c[i];
	}
	return report("the product", wrong);
}
