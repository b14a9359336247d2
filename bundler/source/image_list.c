#include "bundler/source/image_list.h"

#include "common/base/hash.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 4, MAX_DOCUMENTS = 4096, MAX_JSON_SIZE = 16 << 20 };

/* One image for one platform. */
struct candidate {
	const char *manifest; /* the name of an OCI manifest, or null */
	const json_t *docker_entry; /* otherwise, its entry in manifest.json */
	const char *tags; /* with a space before and after each */
	const char *platform; /* such as "linux/amd64/v3"; "" if it does not say */
	bool is_missing; /* an index may list more platforms than were saved */
};

struct listing {
	struct image_store *store;
	VECTOR(struct candidate) candidates;
	size_t documents;
};

const char *image_text_at(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

static struct image_part part_named(const char *name)
{
	return (struct image_part){ .name = name, .sha256 = text_after(name, "blobs/sha256/") };
}

static bool has_part(const struct image_store *store, const char *name)
{
	return source_is_file(source_at(store->files, name));
}

const struct source_path *image_find_part(const struct image_store *store, struct image_part part,
					  struct error *err)
{
	if (!has_part(store, part.name)) {
		error_set(err, SAVE_AGAIN, "the image is missing its part %s",
			  *part.name ? part.name : "with no name");
		return NULL;
	}
	const struct source_path *path = source_real(source_at(store->files, part.name));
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

static json_t *load(const struct image_store *store, const char *name, struct error *err)
{
	const struct source_path *path = image_find_part(store, part_named(name), err);
	if (!path)
		return NULL;
	cleanup_free char *text = source_read(path, MAX_JSON_SIZE, NULL);
	json_t *value = text ? json_loads(text, 0, NULL) : NULL;
	if (!value)
		error_set(err, SAVE_AGAIN, "the image's %s is not JSON", name);
	return value;
}

static const char *blob_name(struct image_store *store, const json_t *descriptor)
{
	const char *digest = image_text_at(descriptor, "digest");
	const char *colon = strchr(digest, ':');
	if (!colon)
		return "";
	return pool_format(&store->pool, "blobs/%.*s/%s", (int)(colon - digest), digest, colon + 1);
}

/* Listing */

/* A descriptor's platform and an image's configuration have the same three keys. */
static const char *platform_text(struct image_store *store, const json_t *object)
{
	const char *architecture = image_text_at(object, "architecture");
	const char *system = image_text_at(object, "os");
	const char *variant = image_text_at(object, "variant");
	if (!*architecture)
		return "";
	return pool_format(&store->pool, "%s/%s%s%s", *system ? system : "linux", architecture,
			   *variant ? "/" : "", variant);
}

static const char *configured_platform(struct image_store *store, const char *configuration_name)
{
	cleanup(json_decrefp) json_t *configuration =
		load(store, configuration_name, &(struct error){ 0 });
	return platform_text(store, configuration);
}

static const char *add_tag(struct image_store *store, const char *tags, const char *tag)
{
	return tag && *tag ? pool_format(&store->pool, "%s%s ", tags, tag) : tags;
}

static void list_docker_images(struct listing *listing, const json_t *entries)
{
	for (size_t i = 0; i < json_array_size(entries) && i < MAX_DOCUMENTS; i++) {
		const json_t *entry = json_array_get(entries, i);
		const json_t *tags = json_object_get(entry, "RepoTags");
		struct candidate candidate = {
			.docker_entry = entry,
			.tags = " ",
			.platform =
				configured_platform(listing->store, image_text_at(entry, "Config")),
		};
		for (size_t at = 0; at < json_array_size(tags) && at < MAX_DOCUMENTS; at++)
			candidate.tags = add_tag(listing->store, candidate.tags,
						 json_string_value(json_array_get(tags, at)));
		vector_push(&listing->candidates, candidate);
	}
}

static void list_oci_images(struct listing *listing, const json_t *index, const char *tags,
			    int depth)
{
	struct image_store *store = listing->store;
	const json_t *descriptors = json_object_get(index, "manifests");
	for (size_t i = 0; i < json_array_size(descriptors); i++) {
		if (listing->documents++ >= MAX_DOCUMENTS)
			return;
		const json_t *descriptor = json_array_get(descriptors, i);
		const json_t *notes = json_object_get(descriptor, "annotations");
		const char *tag = image_text_at(notes, "io.containerd.image.name");
		if (!*tag)
			tag = image_text_at(notes, "org.opencontainers.image.ref.name");
		struct candidate candidate = {
			.manifest = blob_name(store, descriptor),
			.tags = add_tag(store, tags, tag),
			.platform = platform_text(store, json_object_get(descriptor, "platform")),
		};
		candidate.is_missing = !has_part(store, candidate.manifest);

		/* A damaged manifest stays in the list, and fails only if it is chosen. */
		cleanup(json_decrefp) json_t *document =
			load(store, candidate.manifest, &(struct error){ 0 });
		if (json_object_get(document, "manifests") && depth < MAX_NESTING) {
			list_oci_images(listing, document, candidate.tags, depth + 1);
			continue;
		}
		if (!*candidate.platform)
			candidate.platform = configured_platform(
				store, blob_name(store, json_object_get(document, "config")));
		vector_push(&listing->candidates, candidate);
	}
}

/* Choosing */

/* "example.org/app:1" answers to that, to "app:1" and to "1". */
static bool has_tag(const struct candidate *candidate, const char *tag)
{
	cleanup_free char *ending = xformat("%s ", tag);
	for (const char *at = candidate->tags + 1; (at = strstr(at, ending)); at++)
		if (strchr(" /:", at[-1]))
			return true;
	return false;
}

/* "arm64" and "linux/arm64" both stand for "linux/arm64/v8" too. */
static bool is_for_platform(const struct candidate *candidate, const char *wanted)
{
	const char *rest = text_after(text_after(candidate->platform, "linux/") ?: "",
				      text_after(wanted, "linux/") ?: wanted);
	return rest && (!*rest || *rest == '/');
}

/* Lower is better: this machine's family first. Of one architecture, the plain build runs on every
 * processor. */
static size_t rank_of(const struct candidate *candidate)
{
#define X86                                                                                    \
	"linux/amd64", "linux/amd64/v1", "linux/amd64/v2", "linux/amd64/v3", "linux/amd64/v4", \
		"linux/386"
#define ARM "linux/arm64", "linux/arm64/v8"
#ifdef __aarch64__
	static const char *const order[] = { ARM, "", X86 };
#else
	static const char *const order[] = { X86, "", ARM };
#endif
	size_t rank = 0;
	while (rank < COUNT(order) && !text_equal(candidate->platform, order[rank]))
		rank++;
	/* Signatures and attestations are listed as images for "unknown/unknown". */
	if (rank == COUNT(order) && !text_after(candidate->platform, "linux/"))
		rank++;
	return candidate->is_missing ? rank + 2 * COUNT(order) : rank;
}

static const char *title_of(struct pool *pool, const struct candidate *candidate)
{
	const char *tags = candidate->tags[1] ? candidate->tags + 1 : "no tag ";
	return pool_format(pool, "%s(%s)", tags,
			   *candidate->platform ? candidate->platform : "no platform");
}

static const char *list_titles(const struct listing *listing)
{
	struct pool *pool = &listing->store->pool;
	cleanup_vector string_list titles = { 0 };
	vector_each (candidate, &listing->candidates)
		if (!candidate->is_missing && !text_after(candidate->platform, "unknown/"))
			string_list_add_once(&titles, title_of(pool, candidate));
	return pool_keep(pool, string_list_join(&titles, ", "));
}

static void warn_of_other_tags(const struct listing *listing, const struct candidate *chosen)
{
	vector_each (other, &listing->candidates) {
		bool is_same_image =
			chosen->manifest && text_equal(other->manifest, chosen->manifest);
		if (text_equal(other->tags, chosen->tags) || !other->tags[1] || is_same_image)
			continue;
		warn("several-images",
		     cure("choose with --tag among %.1500s", list_titles(listing)),
		     "there are several images, so using %s",
		     title_of(&listing->store->pool, chosen));
		return;
	}
}

static const struct candidate *choose(const struct listing *listing,
				      const struct layer_options *choice, struct error *err)
{
	const struct candidate *best = NULL;
	vector_each (candidate, &listing->candidates) {
		if (choice->tag && !has_tag(candidate, choice->tag))
			continue;
		if (choice->platform && !is_for_platform(candidate, choice->platform))
			continue;
		if (!best || rank_of(candidate) < rank_of(best))
			best = candidate;
	}
	if (listing->candidates.count == 0)
		error_set(err, SAVE_AGAIN, "the image lists no layer");
	else if (!best)
		error_set(err, cure("choose among %.1500s", list_titles(listing)),
			  "it has no image%s%s%s%s", choice->tag ? " with the tag " : "",
			  choice->tag ?: "", choice->platform ? " for " : "",
			  choice->platform ?: "");
	else if (!choice->tag)
		warn_of_other_tags(listing, best);
	return best;
}

/* Reading the chosen one */

static int load_configuration(struct image_store *store, const char *name,
			      struct chosen_image *image, struct error *err)
{
	if (!*name)
		return 0;
	image->configuration = load(store, name, err);
	return image->configuration ? 0 : -1;
}

/* Old versions of docker save layers as plain tar files, whose hashes only the configuration has.
 */
static int read_docker_image(struct image_store *store, const json_t *entry,
			     struct chosen_image *image, struct error *err)
{
	if (load_configuration(store, image_text_at(entry, "Config"), image, err) < 0)
		return -1;
	const json_t *hashes =
		json_object_get(json_object_get(image->configuration, "rootfs"), "diff_ids");
	const json_t *names = json_object_get(entry, "Layers");
	for (size_t i = 0; i < json_array_size(names); i++) {
		const char *name = json_string_value(json_array_get(names, i)) ?: "";
		const char *hash = json_string_value(json_array_get(hashes, i)) ?: "";
		struct image_part layer = part_named(pool_copy(&store->pool, name));
		if (text_ends_with(name, "/layer.tar"))
			layer.sha256 = text_after(pool_copy(&store->pool, hash), "sha256:");
		vector_push(&image->layers, layer);
	}
	return 0;
}

static int read_oci_image(struct image_store *store, const char *name, struct chosen_image *image,
			  struct error *err)
{
	cleanup(json_decrefp) json_t *manifest = load(store, name, err);
	if (!manifest)
		return -1;
	const json_t *descriptors = json_object_get(manifest, "layers");
	for (size_t i = 0; i < json_array_size(descriptors); i++)
		vector_push(&image->layers,
			    part_named(blob_name(store, json_array_get(descriptors, i))));
	return load_configuration(store, blob_name(store, json_object_get(manifest, "config")),
				  image, err);
}

static int read_image(struct image_store *store, const struct candidate *candidate,
		      struct chosen_image *image, struct error *err)
{
	int result = candidate->manifest ?
			     read_oci_image(store, candidate->manifest, image, err) :
			     read_docker_image(store, candidate->docker_entry, image, err);
	if (result == 0 && image->layers.count == 0)
		return fail(err, SAVE_AGAIN, "the image lists no layer");
	return result;
}

int image_list_choose(struct image_store *store, const struct layer_options *choice,
		      struct chosen_image *image, struct error *err)
{
	*image = (struct chosen_image){ 0 };
	/* Docker writes both lists. Only the index has more than one platform of a tag. */
	bool uses_index = !has_part(store, "manifest.json") ||
			  (choice->platform && has_part(store, "index.json"));
	cleanup(json_decrefp) json_t *list =
		load(store, uses_index ? "index.json" : "manifest.json", err);
	if (!list)
		return -1;

	struct listing listing = { .store = store };
	if (uses_index)
		list_oci_images(&listing, list, " ", 0);
	else
		list_docker_images(&listing, list);
	const struct candidate *chosen = choose(&listing, choice, err);
	int result = chosen ? read_image(store, chosen, image, err) : -1;
	free(listing.candidates.items);
	return result;
}

void chosen_image_free(struct chosen_image *image)
{
	json_decref(image->configuration);
	free(image->layers.items);
}
