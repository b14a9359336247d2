#include "bundler/source/root.h"

#include "bundler/source/container_image.h"
#include "bundler/source/layer.h"
#include "common/base/files.h"
#include "common/base/path.h"

#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

int root_open_empty(struct root *root, struct error *err)
{
	*root = (struct root){ 0 };
	if (scratch_open(&root->scratch, err) < 0)
		return -1;
	root->path = path_join(root->scratch.path, "root");
	if (mkdir(root->path, 0755) < 0)
		return fail_errno(err, cure("free some space"), "cannot create %s", root->path);
	return 0;
}

static int add_layer(struct root *root, const char *layer, const struct layer_options *options,
		     struct error *err)
{
	cleanup_free char *path = realpath(layer, NULL);
	struct stat status;
	if (!path || stat(path, &status) < 0 || access(path, R_OK) < 0)
		return fail_errno(err, cure("check the path"), "cannot read it");
	if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
		return fail(err, cure("save it to a file first"), "not a file or a directory");
	if (options->checked_folder && path_under(path, options->checked_folder))
		return layer_apply(root, path, LAYER_CHECKED_FILES, err);
	if (container_image_recognise(path))
		return container_image_apply(root, path, options, err);
	if (S_ISDIR(status.st_mode))
		return root_add_folder(root, "/", path, err);
	return layer_apply(root, path, LAYER_FILES, err);
}

static bool is_plain_folder(const char *path)
{
	struct stat status;
	return stat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
	       !container_image_recognise(path);
}

int root_open(struct root *root, const string_list *layers, const struct layer_options *options,
	      const char **culprit, struct error *err)
{
	*root = (struct root){ 0 };
	if (layers->count == 0)
		return 0;
	*culprit = layers->items[0];
	if (layers->count == 1 && is_plain_folder(*culprit))
		root->path = realpath(*culprit, NULL);
	if (root->path)
		return 0;
	if (root_open_empty(root, err) < 0)
		return -1;

	/* Modes must not depend on the umask, and libarchive gives names in the locale's encoding.
	 */
	mode_t callers_mask = umask(0);
	setlocale(LC_CTYPE, "C.UTF-8");
	int result = 0;
	for (size_t i = 0; i < layers->count && result == 0; i++) {
		*culprit = layers->items[i];
		result = add_layer(root, *culprit, options, err);
	}
	setlocale(LC_CTYPE, "C");
	umask(callers_mask);
	return result < 0 ? fail_in(err, "--from %s", *culprit) : 0;
}

void root_close(struct root *root)
{
	scratch_close(&root->scratch);
	table_free(&root->with_references);
	free_indirect(&root->packages.items);
	pool_free(&root->pool);
	free_indirect(&root->path);
}
