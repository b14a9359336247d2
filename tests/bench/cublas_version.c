/* Loads cuBLAS and calls it, which needs no GPU. */
#include <stdio.h>

int cublasGetProperty(int property, int *value);

int main(void)
{
	int major = 0, result = cublasGetProperty(0, &major);
	printf("cuBLAS %d\n", major);
	return result;
}
