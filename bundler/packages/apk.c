/* apk's database is one text: a paragraph for each package, of lines such as "P:name". */
#include "bundler/packages/database.h"

#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

#define DATABASE "/lib/apk/db/installed"

enum { LONGEST_FILE = 256 << 20 };

/* The value of the first line with that letter; "" if there is none. */
static const char *field(const string_list *lines, char letter)
{
	vector_each (line, lines)
		if ((*line)[0] == letter)
			return *line + 2;
	return "";
}

/* "a>=1 so:libb.so.1 !c" gives "a" and "so:libb.so.1". A name after "!" is a conflict. */
static void add_names(struct pool *pool, string_list *list, const char *text)
{
	cleanup_vector string_list words = { 0 };
	pool_split(pool, text, " ", &words);
	vector_each (word, &words)
		if (**word && **word != '!')
			vector_push(list, pool_keep(pool, xstrndup(*word, strcspn(*word, "<>=~"))));
}

/* A line with F names a folder, and each line with R after it a file in that folder. */
static void add_files(struct pool *pool, struct installed_package *package,
		      const string_list *lines)
{
	const char *folder = "";
	vector_each (line, lines) {
		if ((*line)[0] == 'F') {
			folder = pool_format(pool, "/%s", *line + 2);
			vector_push(&package->files, folder);
		} else if ((*line)[0] == 'R') {
			vector_push(&package->files, pool_format(pool, "%s/%s", folder, *line + 2));
		}
	}
}

static void add_package(struct database *database, const string_list *lines)
{
	const struct package id = { .kind = "apk",
				    .vendor = database->distribution,
				    .name = field(lines, 'P'),
				    .version = field(lines, 'V'),
				    .architecture = field(lines, 'A'),
				    .licence = field(lines, 'L') };
	if (!*id.name || strchr(id.name, '/'))
		return;
	struct installed_package *package = database_add(database, id);
	if (*field(lines, 'o'))
		package->built_from = field(lines, 'o');
	package->size = strtoull(field(lines, 'I'), NULL, 10);
	add_names(database->pool, &package->provides, field(lines, 'p'));
	add_names(database->pool, &package->related_names[RELATION_DEPENDS], field(lines, 'D'));
	add_files(database->pool, package, lines);
	cleanup_free char *licences = xformat("/usr/share/licenses/%s", id.name);
	vector_push(&package->licences, source_join(database->top, licences));
}

void apk_read(struct database *database)
{
	char *rest = source_read(source_join(database->top, DATABASE), LONGEST_FILE, NULL);
	if (rest)
		pool_keep(database->pool, rest);
	cleanup_vector string_list lines = { 0 };
	while (rest) {
		const char *line = strsep(&rest, "\n");
		if (line[0] && line[1] == ':')
			vector_push(&lines, line);
		if (!*line || !rest) {
			add_package(database, &lines);
			lines.count = 0;
		}
	}
}
