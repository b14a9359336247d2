#include "bundler/source/container_image.h"

#include "bundler/source/archive.h"
#include "bundler/source/host_path.h"
#include "bundler/source/image_list.h"
#include "bundler/source/layer.h"
#include "common/base/text.h"

#include <archive_entry.h>
#include <string.h>

/* With more names that no image has, it is an ordinary archive, which need not be read on. */
enum { MOST_UNKNOWN_NAMES = 64 };

/* What the names in a folder or an archive show. */
struct signs {
	bool has_layout, has_index, has_docker_list;
	size_t unknown_names;
};

static void note_name(struct signs *signs, const char *name)
{
	name += strspn(name, "./");
	signs->has_layout |= text_equal(name, "oci-layout");
	signs->has_index |= text_equal(name, "index.json");
	signs->has_docker_list |= text_equal(name, "manifest.json");

	bool starts_with_hash = strspn(name, "0123456789abcdef") >= 32;
	bool is_known = !*name || starts_with_hash || text_equal(name, "oci-layout") ||
			text_after(name, "blobs") || text_after(name, "layer") ||
			text_equal(name, "repositories") || text_ends_with(name, ".json") ||
			text_ends_with(name, "/") || strstr(name, ".tar");
	signs->unknown_names += !is_known;
}

static void note_archive(struct signs *signs, const char *path)
{
	cleanup(archive_close) struct archive *archive =
		archive_open_file(path, &(struct error){ 0 });
	struct archive_entry *entry;
	while (archive && signs->unknown_names <= MOST_UNKNOWN_NAMES &&
	       archive_read_next_header(archive, &entry) == ARCHIVE_OK)
		note_name(signs, archive_entry_pathname(entry) ?: "");
}

bool container_image_recognise(const char *path)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	struct signs signs = { 0 };
	if (list_folder(path, &pool, &names) < 0)
		note_archive(&signs, path);
	vector_each (name, &names)
		note_name(&signs, *name);

	/* A layout may hold anything else. But many a program's folder has a manifest.json. */
	if (signs.has_layout && signs.has_index)
		return true;
	return (signs.has_layout || signs.has_docker_list) && signs.unknown_names == 0;
}

static void read_texts(struct pool *pool, const json_t *array, string_list *texts)
{
	pool_adopt(pool, texts);
	for (size_t i = 0; i < json_array_size(array); i++)
		vector_push(texts,
			    pool_copy(pool, json_string_value(json_array_get(array, i)) ?: ""));
}

static const struct image_settings *read_settings(struct pool *pool, const json_t *configuration)
{
	const json_t *given = json_object_get(configuration, "config");
	struct image_settings *settings = pool_new(pool, struct image_settings);
	read_texts(pool, json_object_get(given, "Entrypoint"), &settings->entry_point);
	read_texts(pool, json_object_get(given, "Cmd"), &settings->command);
	read_texts(pool, json_object_get(given, "Env"), &settings->variables);
	settings->working_folder = pool_copy(pool, image_text_at(given, "WorkingDir"));
	settings->user = pool_copy(pool, image_text_at(given, "User"));

	pool_adopt(pool, &settings->volumes);
	json_t *volumes = json_object_get(given, "Volumes");
	for (void *at = json_object_iter(volumes); at; at = json_object_iter_next(volumes, at))
		vector_push(&settings->volumes, pool_copy(pool, json_object_iter_key(at)));
	return settings;
}

static int apply_image(struct root *root, struct image_store *store,
		       const struct layer_options *choice, struct error *err)
{
	cleanup(chosen_image_free) struct chosen_image image;
	if (image_list_choose(store, choice, &image, err) < 0)
		return -1;
	vector_each (layer, &image.layers) {
		cleanup_free char *path = source_host_path(image_find_part(store, *layer, err));
		if (!path)
			return -1;
		if (layer_apply(root, path, LAYER_IMAGE, err) < 0)
			return fail_in(err, "layer %s", layer->name);
	}
	root->image = read_settings(&root->pool, image.configuration);
	return 0;
}

int container_image_apply(struct root *root, const char *path, const struct layer_options *choice,
			  struct error *err)
{
	cleanup(root_close) struct root unpacked = { 0 };
	struct stat status;
	if (stat(path, &status) < 0 || !S_ISDIR(status.st_mode)) {
		if (root_open_empty(&unpacked, err) < 0 ||
		    layer_apply(&unpacked, path, LAYER_FILES, err) < 0)
			return -1;
		path = unpacked.path;
	}
	cleanup(source_free) struct source *files = source_of_folder(path);
	struct image_store store = { .files = files };
	int result = apply_image(root, &store, choice, err);
	pool_free(&store.pool);
	return result;
}
