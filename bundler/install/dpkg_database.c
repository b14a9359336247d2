/* Records each unpacked .deb as installed, so that its files have an owner. */
#include "bundler/install/install.h"

#include "bundler/base/table.h"
#include "bundler/packages/control.h"
#include "common/base/text.h"

#include <string.h>

#define DATABASE "/var/lib/dpkg"

enum { LONGEST_STATUS = 64 << 20 };

static const char *field(struct pool *pool, const char *paragraph, const char *name)
{
	return pool_keep(pool, control_field(paragraph, name));
}

/* dpkg tells packages apart by their architecture only if several can be installed. */
static const char *key_of(struct pool *pool, const char *paragraph)
{
	const char *name = field(pool, paragraph, "Package");
	if (!text_equal(field(pool, paragraph, "Multi-Arch"), "same"))
		return name;
	return pool_format(pool, "%s:%s", name, field(pool, paragraph, "Architecture"));
}

static size_t paragraph_length(const char *text)
{
	const char *end = strstr(text, "\n\n");
	if (end)
		return (size_t)(end - text);
	return strlen(text) - text_ends_with(text, "\n");
}

/* A layer below may have a database already. */
static void read_status(const struct source *source, struct pool *pool, struct table *paragraphs)
{
	cleanup_free char *text =
		source_read(source_at(source, DATABASE "/status"), LONGEST_STATUS, NULL);
	for (const char *at = text; at && *(at += strspn(at, "\n"));) {
		const char *paragraph = pool_keep(pool, xstrndup(at, paragraph_length(at)));
		table_put(paragraphs, key_of(pool, paragraph), paragraph);
		at += strlen(paragraph);
	}
}

static int write_lines(struct source *source, const char *path, const string_list *lines,
		       const char *separator, struct error *err)
{
	cleanup_free char *joined = string_list_join(lines, separator);
	cleanup_free char *text = xformat("%s%s", joined, lines->count ? separator : "");
	return source_write_file(source, path, text, strlen(text), err);
}

/* dpkg keeps each field but the description on one line, however the package has it. */
static char *unfold(const char *control)
{
	char *text = xstrndup(control, paragraph_length(control));
	const char *field_start = text;
	for (char *end = text; (end = strchr(end, '\n')); end++) {
		if (end[1] != ' ' && end[1] != '\t')
			field_start = end + 1;
		else if (!text_after(field_start, "Description"))
			*end = ' ';
	}
	return text;
}

static int add_package(struct source *source, const struct unpacked_package *package,
		       struct pool *pool, struct table *paragraphs, struct error *err)
{
	cleanup_free char *control = unfold(package->control + strspn(package->control, "\n"));
	const char *key = key_of(pool, control);
	if (!*key || strchr(key, '/'))
		return 0;
	const char *paragraph = pool_format(pool, "%s\nStatus: install ok installed", control);
	if (package->passed_over)
		paragraph = pool_format(pool, "%s\n" PASSED_OVER_FIELD ": %s", paragraph,
					package->passed_over);
	table_put(paragraphs, key, paragraph);
	return write_lines(source, pool_format(pool, DATABASE "/info/%s.list", key),
			   &package->files, "\n", err);
}

int install_dpkg_database(struct source *source, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup(table_free) struct table by_key = { 0 };
	read_status(source, &pool, &by_key);
	bool has_any = false;
	vector_each (package, source_unpacked_packages(source)) {
		if (!(*package)->control)
			continue;
		has_any = true;
		if (add_package(source, *package, &pool, &by_key, err) < 0)
			return -1;
	}
	if (!has_any)
		return 0;
	cleanup_vector string_list paragraphs = { 0 };
	table_list(&by_key, &paragraphs);
	/* This format has the architectures in the names of the lists. */
	if (source_write_file(source, DATABASE "/info/format", "1\n", 2, err) < 0)
		return -1;
	return write_lines(source, DATABASE "/status", &paragraphs, "\n\n", err);
}
