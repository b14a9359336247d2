// The native half of Cubes.java.
#include "../common/cuda_check.cuh"

#include <jni.h>

__global__ void cube(jint *numbers)
{
	jint number = numbers[blockIdx.x];
	numbers[blockIdx.x] = number * number * number;
}

extern "C" JNIEXPORT void JNICALL Java_Cubes_cube(JNIEnv *java, jclass, jintArray array)
{
	jsize count = java->GetArrayLength(array);
	jint *numbers;
	CHECK(cudaMallocManaged(&numbers, count * sizeof *numbers));
	java->GetIntArrayRegion(array, 0, count, numbers);
	cube<<<count, 1>>>(numbers);
	CHECK(cudaDeviceSynchronize());
	java->SetIntArrayRegion(array, 0, count, numbers);
	CHECK(cudaFree(numbers));
}
