/* A conda environment has a JSON file for each package, in conda-meta at its top. */
#include "bundler/packages/database.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <jansson.h>
#include <string.h>

enum {
	LONGEST_RECORD = 256 << 20,
	UNPACKED_RATIO = 4, /* a record has only the size of the download */
};

static const char *text_at(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

/* A channel may be an address, of a mirror and with a password. Its name is the part before the
 * platform. */
static const char *channel_name(struct pool *pool, const json_t *record)
{
	char *channel = pool_copy(pool, text_at(record, "channel"));
	if (strchr(channel, '/') && text_equal(path_name(channel), text_at(record, "subdir")))
		*strrchr(channel, '/') = '\0';
	return path_name(channel);
}

/* The texts stay in conda's cache of packages. */
static void note_licences(struct installed_package *package, const json_t *record)
{
	const char *cached = text_at(record, "extracted_package_dir");
	if (!*cached)
		cached = text_at(json_object_get(record, "link"), "source");
	if (cached[0] != '/')
		return;
	const struct source_path *real =
		source_real(source_join(source_join(package->top, cached), "info/licenses"));
	/* The record could otherwise name any folder of the packer's, by a link. */
	if (real && text_ends_with(real->text, "/info/licenses"))
		vector_push(&package->licences, real);
}

static void add_package(struct database *database, const json_t *record)
{
	struct installed_package *package =
		database_add(database, (struct package){
					       .kind = "conda",
					       .vendor = channel_name(database->pool, record),
					       .name = text_at(record, "name"),
					       .version = text_at(record, "version"),
					       .architecture = text_at(record, "subdir"),
					       .licence = text_at(record, "license"),
				       });
	const json_t *files = json_object_get(record, "files");
	for (size_t i = 0; i < json_array_size(files); i++)
		vector_push(&package->files,
			    pool_copy(database->pool,
				      json_string_value(json_array_get(files, i)) ?: ""));
	package->size =
		(uint64_t)json_integer_value(json_object_get(record, "size")) * UNPACKED_RATIO;
	/* Each is a name, and then maybe a space and versions. */
	const json_t *depends = json_object_get(record, "depends");
	for (size_t i = 0; i < json_array_size(depends); i++) {
		const char *text = json_string_value(json_array_get(depends, i)) ?: "";
		vector_push(&package->related_names[RELATION_DEPENDS],
			    pool_keep(database->pool, xstrndup(text, strcspn(text, " <>="))));
	}
	note_licences(package, record);
}

void conda_read(struct database *database)
{
	cleanup_vector source_path_list records = { 0 };
	source_glob(database->top, "conda-meta/*.json", &records);
	vector_each (path, &records) {
		cleanup_free char *text = source_read(*path, LONGEST_RECORD, NULL);
		cleanup(json_decrefp) json_t *record = text ? json_loads(text, 0, NULL) : NULL;
		if (record)
			add_package(database, record);
	}
}
