/* The root that --from describes, as a folder of the host.
 *
 * Archives are unpacked into a scratch folder. Folders are never copied: the root gets a reference
 * to each of their files and folders. A reference is a link whose text starts with a mark that no
 * archive can guess. When a later layer changes a referenced folder, the reference becomes a real
 * folder with references in it. */
#pragma once

#include "bundler/base/scratch.h"
#include "bundler/base/table.h"
#include "bundler/source/metadata.h"

struct root {
	char *path; /* a real path on the host; null for the host itself */
	struct scratch scratch; /* none for a single folder, which is used where it lies */
	struct table
		with_references; /* the folders that may have a reference somewhere under them */
	const struct image_settings *image; /* of the last image among the layers, or null */
	unpacked_package_list packages;
	struct pool pool;
};

/* Layers the values of --from in order. Close the root even after a failure. */
int root_open(struct root *root, const string_list *layers, const struct layer_options *options,
	      const char **culprit, struct error *err);
/* A root with nothing in it yet. */
int root_open_empty(struct root *root, struct error *err);
void root_close(struct root *root);

/* The host's path that a link's text refers to; null if it is no reference. `link_text` may be
 * null. */
const char *root_reference_target(const struct root *root, const char *link_text);

/* The rest is for writing layers. Paths are absolute, inside the root; failures set errno. */

/* The real path of a folder, for the caller to free, with no reference left on the way. With
 * `create` it is made if need be, also behind a dangling link. */
char *root_find_folder(struct root *root, const char *path, bool create);
/* Whether a folder, or a reference to one, lies at a path whose own folder is real. */
bool root_has_folder_at(const struct root *root, const char *place);
/* Lays a folder of the host over the real folder `path`. */
int root_add_folder(struct root *root, const char *path, const char *host_folder,
		    struct error *err);
