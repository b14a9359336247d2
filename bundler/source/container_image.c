#include "bundler/source/container_image.h"

#include "bundler/source/archive.h"
#include "bundler/source/host_path.h"
#include "bundler/source/layer.h"
#include "common/base/hash.h"
#include "common/base/text.h"

#include <archive_entry.h>
#include <jansson.h>
#include <string.h>

#define SAVE_AGAIN cure("save the image again")

enum { MAX_NESTING = 4, MAX_JSON_SIZE = 16 << 20 };

static bool is_index(const char *name)
{
	return text_equal(name, "oci-layout") || text_equal(name, "manifest.json");
}

static bool may_be_in_an_image(const char *name)
{
	bool starts_with_hash = strspn(name, "0123456789abcdef") >= 32;
	return !*name || is_index(name) || starts_with_hash || text_after(name, "blobs") ||
	       text_after(name, "layer") || text_equal(name, "repositories") ||
	       text_ends_with(name, ".json") || text_ends_with(name, "/") || strstr(name, ".tar");
}

/* Any other name makes it an ordinary archive, which need not be read to its end. */
static bool archive_is_image(const char *path)
{
	cleanup(archive_close) struct archive *archive =
		archive_open_file(path, &(struct error){ 0 });
	bool has_index = false;
	struct archive_entry *entry;
	while (archive && archive_read_next_header(archive, &entry) == ARCHIVE_OK) {
		const char *name = archive_entry_pathname(entry) ?: "";
		name += strspn(name, "./");
		if (!may_be_in_an_image(name))
			return false;
		has_index |= is_index(name);
	}
	return has_index;
}

bool container_image_recognise(const char *path)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	if (list_folder(path, &pool, &names) < 0)
		return archive_is_image(path);
	bool has_index = false;
	vector_each (name, &names) {
		if (!may_be_in_an_image(*name + strspn(*name, ".")))
			return false;
		has_index |= is_index(*name);
	}
	return has_index;
}

struct container_image {
	const struct source *files; /* the names in an image are as untrusted as its layers */
	struct pool pool;
};

struct image_part {
	const char *name;
	const char *sha256; /* in hex; null if the image does not say */
};
typedef VECTOR(struct image_part) part_list;

static struct image_part part_named(const char *name)
{
	return (struct image_part){ .name = name, .sha256 = text_after(name, "blobs/sha256/") };
}

static const struct source_path *find_part(const struct container_image *image,
					   struct image_part part, struct error *err)
{
	const struct source_path *path = source_real(source_at(image->files, part.name));
	if (!source_is_file(path)) {
		error_set(err, SAVE_AGAIN, "the image lacks its part %s",
			  *part.name ? part.name : "with no name");
		return NULL;
	}
	if (!part.sha256)
		return path;
	cleanup_fd int fd = source_open(path);
	struct digest digest;
	if (hash_file_range(fd, 0, source_status(path)->size, &digest) < 0 ||
	    !text_equal(text_hex(digest.bytes, sizeof digest.bytes).text, part.sha256)) {
		error_set(err, SAVE_AGAIN, "the image's part %s is damaged", part.name);
		return NULL;
	}
	return path;
}

static json_t *load(const struct container_image *image, const char *name, struct error *err)
{
	const struct source_path *path = find_part(image, part_named(name), err);
	if (!path)
		return NULL;
	cleanup_free char *text = source_read(path, MAX_JSON_SIZE, NULL);
	json_t *value = text ? json_loads(text, 0, NULL) : NULL;
	if (!value)
		error_set(err, SAVE_AGAIN, "the image's %s is not JSON", name);
	return value;
}

static const char *text_at(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

static const char *blob_name(struct container_image *image, const json_t *descriptor)
{
	const char *digest = text_at(descriptor, "digest");
	const char *colon = strchr(digest, ':');
	if (!colon)
		return "";
	return pool_format(&image->pool, "blobs/%.*s/%s", (int)(colon - digest), digest, colon + 1);
}

static const json_t *choose_manifest(const json_t *manifests)
{
	static const char *const preferred[] = { "amd64", "386", "" };
	for (size_t i = 0; i < COUNT(preferred); i++) {
		for (size_t at = 0; at < json_array_size(manifests); at++) {
			const json_t *descriptor = json_array_get(manifests, at);
			const json_t *platform = json_object_get(descriptor, "platform");
			if (text_equal(text_at(platform, "architecture"), preferred[i]))
				return descriptor;
		}
	}
	return json_array_get(manifests, 0);
}

/* Old versions of docker save layers as plain tar files, whose hashes only the configuration has.
 */
static void list_docker_layers(struct container_image *image, const json_t *manifest,
			       part_list *layers)
{
	cleanup(json_decrefp) json_t *configuration =
		load(image, text_at(manifest, "Config"), &(struct error){ 0 });
	const json_t *hashes =
		json_object_get(json_object_get(configuration, "rootfs"), "diff_ids");
	const json_t *names = json_object_get(manifest, "Layers");
	for (size_t i = 0; i < json_array_size(names); i++) {
		const char *name = json_string_value(json_array_get(names, i)) ?: "";
		const char *hash = json_string_value(json_array_get(hashes, i)) ?: "";
		struct image_part layer = part_named(pool_copy(&image->pool, name));
		if (text_ends_with(name, "/layer.tar"))
			layer.sha256 = text_after(pool_copy(&image->pool, hash), "sha256:");
		vector_push(layers, layer);
	}
}

static int list_layers(struct container_image *image, const char *name, int depth,
		       part_list *layers, struct error *err)
{
	cleanup(json_decrefp) json_t *document = load(image, name, err);
	if (!document)
		return -1;
	const json_t *next = choose_manifest(json_object_get(document, "manifests"));
	if (next && depth < MAX_NESTING)
		return list_layers(image, blob_name(image, next), depth + 1, layers, err);

	const json_t *descriptors = json_object_get(document, "layers");
	for (size_t i = 0; i < json_array_size(descriptors); i++)
		vector_push(layers, part_named(blob_name(image, json_array_get(descriptors, i))));
	list_docker_layers(image, json_array_get(document, 0), layers);
	return layers->count ? 0 : fail(err, SAVE_AGAIN, "the image lists no layer");
}

static int apply_layers(struct root *root, struct container_image *image, struct error *err)
{
	bool is_dockers = source_real(source_at(image->files, "/manifest.json"));
	cleanup_vector part_list layers = { 0 };
	if (list_layers(image, is_dockers ? "manifest.json" : "index.json", 0, &layers, err) < 0)
		return -1;
	vector_each (layer, &layers) {
		cleanup_free char *path = source_host_path(find_part(image, *layer, err));
		if (!path)
			return -1;
		if (layer_apply(root, path, LAYER_IMAGE, err) < 0)
			return fail_in(err, "layer %s", layer->name);
	}
	return 0;
}

int container_image_apply(struct root *root, const char *path, struct error *err)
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
	struct container_image image = { .files = files };
	int result = apply_layers(root, &image, err);
	pool_free(&image.pool);
	return result;
}
