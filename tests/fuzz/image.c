/* An image's metadata. The input is its index, up to a zero byte, and then a manifest or a layer.
 */
#include "tests/fuzz/target.h"

#include "bundler/source/container_image.h"

#include <string.h>
#include <sys/stat.h>

/* In the working folder. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct error err;
	size_t first = strnlen((const char *)data, size), rest = first + (first < size);
	cleanup_free char *here = realpath(".", NULL), *image = xformat("%s/image", here),
			  *root = xformat("%s/root", here);
	if (remove_tree(root) < 0 || mkdir(root, 0700) < 0 ||
	    make_folders("image/blobs/x", 0700) < 0 ||
	    replace_file("image/index.json", data, first, 0600) < 0 ||
	    replace_file("image/blobs/x/y", data + rest, size - rest, 0600) < 0)
		abort();
	struct root unpacked = { .path = steal(root) };
	container_image_apply(&unpacked, image, &(struct layer_options){ 0 }, &err);
	root_close(&unpacked);
	return 0;
}
