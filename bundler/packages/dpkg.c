/* dpkg's database is plain text: a paragraph for each package, and a list of its files. */
#include "bundler/packages/database.h"

#include "common/base/text.h"

#include <string.h>

#define DATABASE "/var/lib/dpkg"

enum { LONGEST_FILE = 64 << 20 };

static char *read_file(const struct database *database, const char *path)
{
	char *text = source_read(source_join(database->top, path), LONGEST_FILE, NULL);
	return text ? pool_keep(database->pool, text) : NULL;
}

static void add_package(struct database *database, struct package id)
{
	if (!id.name || !id.architecture || strchr(id.name, '/'))
		return;
	cleanup_free char *long_name =
		xformat(DATABASE "/info/%s:%s.list", id.name, id.architecture);
	cleanup_free char *short_name = xformat(DATABASE "/info/%s.list", id.name);
	char *list = read_file(database, long_name) ?: read_file(database, short_name);
	if (!list)
		return;

	struct installed_package *package = database_add(database, id);
	while (list) {
		const char *path = strsep(&list, "\n");
		if (path[0] == '/')
			vector_push(&package->files, path);
	}
	cleanup_free char *copyright = xformat("/usr/share/doc/%s/copyright", id.name);
	vector_push(&package->licences, source_join(database->top, copyright));
}

static void read_field(const char *line, const char *key, const char **field)
{
	const char *value = text_after(line, key);
	if (value)
		*field = value;
}

void dpkg_read(struct database *database)
{
	const struct package blank = { .kind = "deb", .vendor = database->distribution };
	struct package id = blank;
	for (char *rest = read_file(database, DATABASE "/status"); rest;) {
		const char *line = strsep(&rest, "\n");
		read_field(line, "Package: ", &id.name);
		read_field(line, "Version: ", &id.version);
		read_field(line, "Architecture: ", &id.architecture);
		if (!*line || !rest) {
			add_package(database, id);
			id = blank;
		}
	}
}
