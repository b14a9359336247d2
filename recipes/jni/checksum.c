/* The native half. liblzma is there to be a need that the JVM does not have. */
#include <jni.h>
#include <lzma.h>

JNIEXPORT jlong JNICALL Java_Checksum_crc(JNIEnv *java, jclass class, jbyteArray data)
{
	jbyte *bytes = (*java)->GetByteArrayElements(java, data, NULL);
	jlong crc =
		lzma_crc32((const uint8_t *)bytes, (size_t)(*java)->GetArrayLength(java, data), 0);
	(*java)->ReleaseByteArrayElements(java, data, bytes, JNI_ABORT);
	return crc;
}
