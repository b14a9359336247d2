// Writes past its memory, for the sanitizer to find.
__global__ void overrun(int *number)
{
	number[1] = 1;
}

int main()
{
	int *number;
	cudaMalloc(&number, sizeof *number);
	overrun<<<1, 1>>>(number);
	return cudaDeviceSynchronize();
}
