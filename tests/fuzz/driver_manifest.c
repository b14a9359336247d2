/* The manifests of EGL, Vulkan and OpenCL. */
#include "tests/fuzz/target.h"

#include "runtime/gpu/driver_manifest.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	cleanup_free char *text = xstrndup((const char *)data, size);
	const char *const paths[] = { "/etc/icd.d/mock.json", "/etc/vendors/mock.icd" };
	for (size_t i = 0; i < COUNT(paths); i++) {
		cleanup_free char *library = driver_manifest_library(paths[i], text);
		if (!library)
			continue;
		bool is_relative_path = library[0] != '/' && strchr(library, '/');
		if (!*library || is_relative_path || strpbrk(library, "\"\r\n"))
			abort();
	}
	return 0;
}
