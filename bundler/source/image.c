#include "bundler/source/image.h"

#include "bundler/source/layer.h"
#include "bundler/source/source.h"
#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/base/text.h"

#include <archive_entry.h>
#include <fcntl.h>
#include <jansson.h>
#include <string.h>

#define CURE "save the image again"

enum { MAX_NESTING = 4, MAX_JSON_SIZE = 16 << 20 };

static bool is_index(const char *name)
{
	return text_equal(name, "oci-layout") || text_equal(name, "manifest.json");
}

bool image_recognise(const char *path)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	cleanup(layer_close) struct archive *archive =
		list_folder(path, &pool, &names) == 0 ? NULL :
							layer_open(path, &(struct error){ 0 });
	bool has_index = false;
	struct archive_entry *entry;
	for (size_t i = 0;
	     archive ? archive_read_next_header(archive, &entry) == ARCHIVE_OK : i < names.count;
	     i++) {
		const char *name = archive ? archive_entry_pathname(entry) ?: "" : names.items[i];
		name += strspn(name, "./");
		has_index |= is_index(name);
		/* Anything else makes it an ordinary archive, which need not be read to its end. */
		if (*name && !is_index(name) && !text_after(name, "blobs") &&
		    !text_equal(name, "index.json") && !text_equal(name, "repositories") &&
		    strspn(name, "0123456789abcdef") < 32 && !text_ends_with(name, ".json") &&
		    !strstr(name, ".tar") && !text_after(name, "layer") &&
		    !text_ends_with(name, "/"))
			return false;
	}
	return has_index;
}

/* The names in an image are as untrusted as its files. */
static const char *member_path(struct source *image, const char *name, struct error *err)
{
	const char *real =
		name ? source_real_path(image, pool_format(&image->pool, "/%s", name)) : NULL;
	struct stat status;
	if (!real || source_lstat(image, real, &status) < 0 || !S_ISREG(status.st_mode))
		return error_set(err, cure(CURE), "the image lacks its part %s",
				 name ?: "with no name"),
		       NULL;
	const char *path = pool_keep(&image->pool, source_host_path(image, real));

	const char *expected = text_after(name, "blobs/sha256/");
	cleanup_fd int fd = open_to_read_at(AT_FDCWD, path);
	struct digest digest;
	if (expected && (hash_file_range(fd, 0, (uint64_t)status.st_size, &digest) < 0 ||
			 !text_equal(text_hex(digest.bytes, sizeof digest.bytes).text, expected)))
		return error_set(err, cure(CURE), "the image's part %s is damaged", name), NULL;
	return path;
}

static json_t *load(struct source *image, const char *name, struct error *err)
{
	const char *path = member_path(image, name, err);
	cleanup_free char *text = path ? read_text_at(AT_FDCWD, path, MAX_JSON_SIZE) : NULL;
	json_t *value = text ? json_loads(text, 0, NULL) : NULL;
	if (path && !value)
		error_set(err, cure(CURE), "the image's %s is not JSON", name);
	return value;
}

static const char *text_at(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static const char *blob_name(struct source *image, const json_t *descriptor)
{
	const char *digest = text_at(descriptor, "digest") ?: "";
	int algorithm = (int)strcspn(digest, ":");
	return digest[algorithm] ? pool_format(&image->pool, "blobs/%.*s/%s", algorithm, digest,
					       digest + algorithm + 1) :
				   NULL;
}

static const json_t *choose_manifest(const json_t *manifests)
{
	static const char *const preferred[] = { "amd64", "386", "" };
	for (size_t i = 0; i < COUNT(preferred); i++)
		for (size_t at = 0; at < json_array_size(manifests); at++) {
			const json_t *descriptor = json_array_get(manifests, at);
			if (text_equal(text_at(json_object_get(descriptor, "platform"), "architecture") ?: "", preferred[i]))
				return descriptor;
		}
	return json_array_get(manifests, 0);
}

static int list_layers(struct source *image, const char *name, int depth, string_list *layers,
		       struct error *err)
{
	cleanup(json_decrefp) json_t *document = load(image, name, err);
	if (!document)
		return -1;
	const json_t *next = choose_manifest(json_object_get(document, "manifests"));
	if (next && depth < MAX_NESTING)
		return list_layers(image, blob_name(image, next), depth + 1, layers, err);
	const json_t *list = json_object_get(document, "layers") ?:
				     json_object_get(json_array_get(document, 0), "Layers");
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *layer = json_array_get(list, i);
		vector_push(layers, json_is_string(layer) ?
					    pool_copy(&image->pool, json_string_value(layer)) :
					    blob_name(image, layer));
	}
	return layers->count ? 0 : fail(err, cure(CURE), "the image lists no layer");
}

int image_apply(const char *root, const char *path, const char *staging, struct error *err)
{
	struct stat status;
	bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
	if (!is_folder && (remove_tree(staging) < 0 || mkdir(staging, 0700) < 0))
		return fail_errno(err, cure("set TMPDIR to a folder with more space"),
				  "cannot unpack it");
	if (!is_folder && layer_apply(staging, path, LAYER_FILES, err) < 0)
		return -1;

	cleanup(source_free) struct source image = { .root = is_folder ? path : staging,
						     .hides_host = true };
	cleanup_vector string_list layers = { 0 };
	const char *index =
		source_real_path(&image, "/manifest.json") ? "manifest.json" : "index.json";
	if (list_layers(&image, index, 0, &layers, err) < 0)
		return -1;
	vector_each (name, &layers) {
		const char *layer = member_path(&image, *name, err);
		if (!layer)
			return -1;
		if (layer_apply(root, layer, LAYER_IMAGE, err) < 0)
			return fail_in(err, "layer %s", *name);
	}
	return 0;
}
