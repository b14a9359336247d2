/* The trailer, the launch record and the manifest. A fuzzer cannot get past the checksums, so the
 * input is also read as bare records. */
#include "tests/fuzz/target.h"

#include "common/base/path.h"
#include "common/format/bundle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct error err;
	cleanup_fd int fd = file_of(data, size);
	cleanup_free char *path = xformat("/proc/self/fd/%d", fd);
	cleanup(bundle_close) struct bundle bundle = BUNDLE_CLOSED;
	if (bundle_open(path, &bundle, &err) == 0)
		bundle_load_manifest(&bundle, &err);

	const struct cursor records = { .at = data, .left = size };
	cleanup(launch_free) struct launch launch = { 0 };
	launch_parse(records, &launch, &err);
	cleanup(manifest_free) struct manifest manifest = { 0 };
	if (manifest_parse(records, &manifest, &err) < 0)
		return 0;
	vector_each (entry, &manifest.entries) {
		cleanup_free char *inside = NULL;
		if (entry->target)
			inside = xformat("/tree/%s/../%s", entry->path, entry->target);
		else
			inside = xformat("/tree/%s", entry->path);
		cleanup_free char *normal = path_normal(inside);
		if (!path_under(normal, "/tree"))
			abort();
	}
	return 0;
}
