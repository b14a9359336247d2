/* dpkg's database is plain text: a paragraph for each package, and a list of its files. */
#include "bundler/packages/database.h"

#include "bundler/packages/control.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

#define DATABASE "/var/lib/dpkg"
/* ucf installs the settings that packages make at install time. */
#define UCF "/var/lib/ucf"

enum { LONGEST_FILE = 64 << 20 };

/* The fields of one package. They point into the file's text. */
struct paragraph {
	char *name, *version, *architecture, *source, *size, *essential, *provides;
	char *pre_depends, *depends, *recommends, *suggests, *passed_over;
	char *status;
	VECTOR(char *) settings; /* each " PATH MD5" */
	bool is_in_settings;
};

static char *read_file(const struct database *database, const char *path)
{
	char *text = source_read(source_join(database->top, path), LONGEST_FILE, NULL);
	return text ? pool_keep(database->pool, text) : NULL;
}

/* "a (>= 1) | b:any, c" gives "a|b" and "c". The text is rewritten in place. */
static void add_names(string_list *list, char *field)
{
	while (field) {
		char *group = strsep(&field, ",");
		char *end = group;
		for (char *rest = group; rest;) {
			const char *name = strsep(&rest, "|");
			name += strspn(name, " ");
			size_t length = strcspn(name, " (:");
			if (end != group)
				*end++ = '|';
			memmove(end, name, length);
			end += length;
		}
		*end = '\0';
		vector_push(list, group);
	}
}

static void add_fields(struct installed_package *package, struct paragraph *paragraph)
{
	if (paragraph->source)
		package->built_from = text_cut_word(&paragraph->source);
	if (paragraph->size)
		package->size = strtoull(paragraph->size, NULL, 10) << 10;
	package->is_essential = paragraph->essential && text_equal(paragraph->essential, "yes");
	package->passed_over = paragraph->passed_over;
	add_names(&package->provides, paragraph->provides);
	add_names(&package->related_names[RELATION_DEPENDS], paragraph->pre_depends);
	add_names(&package->related_names[RELATION_DEPENDS], paragraph->depends);
	add_names(&package->related_names[RELATION_RECOMMENDS], paragraph->recommends);
	add_names(&package->related_names[RELATION_SUGGESTS], paragraph->suggests);
	vector_each (line, &paragraph->settings) {
		struct package_setting setting;
		setting.path = text_cut_word(line);
		setting.digest = text_cut_word(line);
		vector_push(&package->settings, setting);
	}
}

/* While one package has the path, the file that any other lists under it lies elsewhere. */
struct diversion {
	const char *moved_to;
	const char *package; /* ":" if the administrator has the path */
};

/* Each takes three lines: the path, where its file went, and the package. */
static void read_diversions(const struct database *database, struct table *by_path)
{
	for (char *rest = read_file(database, DATABASE "/diversions"); rest;) {
		const char *path = strsep(&rest, "\n");
		struct diversion *diversion = pool_new(database->pool, struct diversion);
		diversion->moved_to = strsep(&rest, "\n");
		diversion->package = strsep(&rest, "\n");
		if (diversion->package)
			table_put(by_path, path, diversion);
	}
}

static void add_package(struct database *database, const struct table *diversions,
			struct paragraph *paragraph)
{
	const struct package id = { .kind = "deb",
				    .vendor = database->distribution,
				    .name = paragraph->name,
				    .version = paragraph->version,
				    .architecture = paragraph->architecture };
	if (!id.name || !id.architecture || strchr(id.name, '/'))
		return;
	/* A package that was removed and not purged keeps its list, of its settings alone. */
	if (paragraph->status && text_ends_with(paragraph->status, " config-files"))
		return;
	cleanup_free char *long_name =
		xformat(DATABASE "/info/%s:%s.list", id.name, id.architecture);
	cleanup_free char *short_name = xformat(DATABASE "/info/%s.list", id.name);
	char *list = read_file(database, long_name) ?: read_file(database, short_name);
	if (!list)
		return;

	struct installed_package *package = database_add(database, id);
	add_fields(package, paragraph);
	while (list) {
		const char *path = strsep(&list, "\n");
		const struct diversion *diversion = table_get(diversions, path);
		if (diversion && !text_equal(diversion->package, id.name))
			path = diversion->moved_to;
		if (path[0] == '/')
			vector_push(&package->files, path);
	}
	cleanup_free char *copyright = xformat("/usr/share/doc/%s/copyright", id.name);
	vector_push(&package->licences, source_join(database->top, copyright));
}

static void read_line(char *line, struct paragraph *paragraph)
{
	if (line[0] == ' ') {
		if (paragraph->is_in_settings)
			vector_push(&paragraph->settings, line);
		return;
	}
	paragraph->is_in_settings = text_equal(line, "Conffiles:");
	const struct {
		const char *key;
		char **value;
	} fields[] = {
		{ "Package: ", &paragraph->name },
		{ "Status: ", &paragraph->status },
		{ "Version: ", &paragraph->version },
		{ "Architecture: ", &paragraph->architecture },
		{ "Source: ", &paragraph->source },
		{ "Installed-Size: ", &paragraph->size },
		{ "Essential: ", &paragraph->essential },
		{ "Provides: ", &paragraph->provides },
		{ "Pre-Depends: ", &paragraph->pre_depends },
		{ "Depends: ", &paragraph->depends },
		{ "Recommends: ", &paragraph->recommends },
		{ "Suggests: ", &paragraph->suggests },
		{ PASSED_OVER_FIELD ": ", &paragraph->passed_over },
	};
	for (size_t i = 0; i < COUNT(fields); i++)
		if (text_after(line, fields[i].key))
			*fields[i].value = line + strlen(fields[i].key);
}

/* ucf's registry has lines "PACKAGE PATH", and its file of hashes "MD5 PATH". */
static void add_settings_of_ucf(struct database *database)
{
	cleanup(table_free) struct table by_name = { 0 }, digests = { 0 };
	vector_each (package, &database->packages)
		table_put(&by_name, (*package)->id.name, *package);
	for (char *rest = read_file(database, UCF "/hashfile"); rest;) {
		char *line = strsep(&rest, "\n");
		const char *digest = text_cut_word(&line);
		table_put(&digests, text_cut_word(&line), digest);
	}
	for (char *rest = read_file(database, UCF "/registry"); rest;) {
		char *line = strsep(&rest, "\n");
		struct installed_package *package = table_get(&by_name, text_cut_word(&line));
		const char *path = text_cut_word(&line);
		const char *digest = table_get(&digests, path);
		if (!package || !digest || path[0] != '/')
			continue;
		vector_push(&package->files, path);
		vector_push(&package->settings,
			    (struct package_setting){ .path = path, .digest = digest });
	}
}

void dpkg_read(struct database *database)
{
	cleanup(table_free) struct table diversions = { 0 };
	read_diversions(database, &diversions);
	struct paragraph paragraph = { 0 };
	for (char *rest = read_file(database, DATABASE "/status"); rest;) {
		char *line = strsep(&rest, "\n");
		bool ends_paragraph = !*line || !rest;
		read_line(line, &paragraph);
		if (ends_paragraph) {
			add_package(database, &diversions, &paragraph);
			free(paragraph.settings.items);
			paragraph = (struct paragraph){ 0 };
		}
	}
	add_settings_of_ucf(database);
}
