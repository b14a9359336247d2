/* pip and uv give each package a NAME.dist-info folder: METADATA describes it, and RECORD lists its
 * files. */
#include "bundler/packages/database.h"

#include "bundler/environments/environment.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_HEADERS = 1 << 20, LONGEST_RECORD = 64 << 20, LONGEST_LICENCE_NAME = 80 };

/* The name at the start of a text, as PyPI and package URLs write it: "Foo_Bar" is "foo-bar". */
static const char *normal_name(struct pool *pool, const char *text)
{
	char *name = pool_copy(pool, text), *end = name;
	for (; isalnum((unsigned char)*text) || (*text && strchr("-_.", *text)); text++) {
		if (isalnum((unsigned char)*text))
			*end++ = (char)tolower((unsigned char)*text);
		else if (end > name && end[-1] != '-')
			*end++ = '-';
	}
	*end = '\0';
	return name;
}

struct metadata {
	struct package id;
	string_list requirements;
};

/* The headers end at the first empty line. `text` is cut into the values. */
static void read_headers(char *text, struct pool *pool, struct metadata *metadata)
{
	while (text) {
		char *line = strsep(&text, "\n");
		line[strcspn(line, "\r")] = '\0';
		const char *value;
		if (!*line)
			return;
		if ((value = text_after(line, "Name: ")))
			metadata->id.name = normal_name(pool, value);
		if ((value = text_after(line, "Version: ")))
			metadata->id.version = value;
		/* Some packages put the licence's whole text there. */
		value = text_after(line, "License-Expression: ") ?: text_after(line, "License: ");
		if (value && strlen(value) <= LONGEST_LICENCE_NAME && !(text && *text == ' '))
			metadata->id.licence = value;
		if ((value = text_after(line, "Requires-Dist: ")))
			vector_push(&metadata->requirements, value);
	}
}

/* A line is "path,hash,size", and a path with a comma has quotes. */
static void read_record(char *text, const struct source_path *site,
			struct installed_package *package, struct pool *pool)
{
	while (text) {
		char *line = strsep(&text, "\n");
		const char *size = strrchr(line, ',');
		package->size += size ? strtoull(size + 1, NULL, 10) : 0;
		const char *end = *line == '"' ? "\"" : ",\r";
		line += *line == '"';
		line[strcspn(line, end)] = '\0';
		cleanup_free char *joined = path_join(site->text, line);
		cleanup_free char *path = path_normal(joined);
		const char *listed = path_under(path, package->top->text);
		if (*line && listed)
			vector_push(&package->files, pool_copy(pool, listed + strspn(listed, "/")));
	}
}

static void add_package(struct database *database, const struct source_path *info)
{
	cleanup_free char *headers =
		source_read_start(source_join(info, "METADATA"), LONGEST_HEADERS);
	cleanup_free char *record = source_read(source_join(info, "RECORD"), LONGEST_RECORD, NULL);
	struct metadata metadata = { .id.kind = "pypi" };
	read_headers(headers, database->pool, &metadata);
	if (record && metadata.id.name) {
		struct installed_package *package = database_add(database, metadata.id);
		vector_each (text, &metadata.requirements) {
			enum relation relation =
				strstr(*text, "extra ==") ? RELATION_SUGGESTS : RELATION_DEPENDS;
			vector_push(&package->related_names[relation],
				    normal_name(database->pool, *text));
		}
		read_record(record, info->folder, package, database->pool);
	}
	free(metadata.requirements.items);
}

void pypi_read(struct database *database)
{
	cleanup_vector source_path_list sites = { 0 }, infos = { 0 };
	environment_list_sites(database->top, &sites);
	vector_each (site, &sites)
		source_glob(*site, "*.dist-info", &infos);
	vector_each (info, &infos)
		add_package(database, *info);
}
