/* A conda environment has a JSON file for each package, in conda-meta at its top. */
#include "bundler/provenance/provenance.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

static const char *text_at(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

/* The texts stay in the package cache. Links are not followed, as the metadata names the folder. */
static void add_licences(struct survey *survey, struct owner *owner, const char *folder, int depth)
{
	struct pool *pool = &survey->contents->pool;
	cleanup_vector string_list names = { 0 };
	list_folder(folder, pool, &names);
	vector_each (name, &names) {
		const char *path = pool_keep(pool, path_join(folder, *name));
		struct stat status = { 0 };
		lstat(path, &status);
		if (S_ISREG(status.st_mode))
			survey_add_licence(survey, owner, path);
		else if (S_ISDIR(status.st_mode) && depth < 4)
			add_licences(survey, owner, path, depth + 1);
	}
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

static void take_package(struct survey *survey, const char *prefix, const char *host_path)
{
	struct pool *pool = &survey->contents->pool;
	cleanup(json_decrefp) json_t *record =
		host_path ? json_load_file(host_path, 0, NULL) : NULL;
	const json_t *files = json_object_get(record, "files");
	struct owner *owner = NULL;
	for (size_t i = 0; i < json_array_size(files); i++) {
		cleanup_free char *path =
			path_join(prefix, json_string_value(json_array_get(files, i)) ?: "");
		struct node *node = survey_find(survey, path);
		if (node)
			node->owner = owner =
				owner ?:
					survey_new_owner(
						survey, (struct package){
								"conda", channel_name(pool, record),
								text_at(record, "name"),
								text_at(record, "version"),
								text_at(record, "subdir"),
								text_at(record, "license") });
	}
	const char *cached = *text_at(record, "extracted_package_dir") ?
				     text_at(record, "extracted_package_dir") :
				     text_at(json_object_get(record, "link"), "source");
	const char *folder =
		owner && *cached == '/' ?
			survey_host_path(survey, pool_format(pool, "%s/info/licenses", cached)) :
			NULL;
	if (folder && text_ends_with(folder, "/info/licenses"))
		add_licences(survey, owner, folder, 0);
}

static void take_prefix(struct survey *survey, const char *prefix)
{
	struct pool *pool = &survey->contents->pool;
	cleanup_free char *meta = path_join(prefix, "conda-meta");
	const char *folder = survey_host_path(survey, meta);
	cleanup_vector string_list names = { 0 };
	if (folder)
		list_folder(folder, pool, &names);
	vector_each (name, &names)
		if (text_ends_with(*name, ".json"))
			take_package(
				survey, prefix,
				survey_host_path(survey, pool_keep(pool, path_join(meta, *name))));
}

void survey_conda(struct survey *survey)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup(table_free) struct table seen = { 0 };
	vector_each (node, &survey->files)
		for (const char *folder = (*node)->origin;
		     !table_get(&seen, folder = pool_keep(&pool, path_folder(folder)));) {
			table_put(&seen, folder, survey);
			take_prefix(survey, folder);
		}
}
