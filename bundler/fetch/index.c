#include "bundler/fetch/index.h"

#include "bundler/packages/control.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

struct packages_reader {
	struct package_index *index;
	struct listed_package *package; /* whose paragraph is being read, or null */
};

static void add_provided(struct package_index *index, const char *field)
{
	cleanup_vector string_list names = { 0 };
	control_list_names(field, &index->pool, &names);
	vector_each (name, &names)
		table_add(&index->provided, *name);
}

/* An archive's tools write each paragraph with its name first, and each field on one line. */
static void read_packages_line(void *context, char *line)
{
	struct packages_reader *reader = context;
	struct package_index *index = reader->index;
	const char *value = text_after(line, "Package: ");
	if (value && control_is_package_name(value)) {
		reader->package = pool_new(&index->pool, struct listed_package);
		*reader->package = (struct listed_package){ .name = pool_copy(&index->pool, value),
							    .summary = "",
							    .recommends = "",
							    .is_free = true };
		table_put(&index->by_name, reader->package->name, reader->package);
		return;
	}
	if (!*line)
		reader->package = NULL;
	struct listed_package *package = reader->package;
	if (!package)
		return;
	if ((value = text_after(line, "Description: ")))
		package->summary = pool_copy(&index->pool, value);
	else if ((value = text_after(line, "Recommends: ")))
		package->recommends = pool_copy(&index->pool, value);
	else if ((value = text_after(line, "Provides: ")))
		add_provided(index, value);
	else if ((value = text_after(line, "Installed-Size: ")))
		package->installed_size = strtoull(value, NULL, 10) << 10;
	else if ((value = text_after(line, "Section: ")))
		package->is_free = !strchr(value, '/') || text_after(value, "universe/");
	else if (text_equal(line, "Essential: yes"))
		package->is_essential = true;
}

int index_read(const struct repository *repository, struct package_index *index, struct error *err)
{
	*index = (struct package_index){ 0 };
	struct packages_reader reader = { .index = index };
	int result = repository_read_packages(repository, read_packages_line, &reader, err);
	table_list(&index->by_name, &index->all);
	return result;
}

void index_free(struct package_index *index)
{
	table_free(&index->by_name);
	table_free(&index->provided);
	free(index->all.items);
	pool_free(&index->pool);
}

struct contents_reader {
	struct package_index *index;
	const struct table *names;
	listed_file_list *files;
};

/* The line is a path, white space, and SECTION/PACKAGE for each owner, with commas between. */
static void read_contents_line(void *context, char *line)
{
	const struct contents_reader *reader = context;
	char *owners = line;
	char *path = strsep(&owners, " \t");
	if (!owners || !table_get(reader->names, path_name(path)))
		return;
	owners += strspn(owners, " \t");
	while (owners) {
		const struct listed_package *package =
			table_get(&reader->index->by_name, path_name(strsep(&owners, ",")));
		if (package)
			vector_push(
				reader->files,
				(struct listed_file){ .path = pool_copy(&reader->index->pool, path),
						      .package = package });
	}
}

bool index_find_files(const struct repository *repository, struct package_index *index,
		      const char *architecture, const struct table *names, listed_file_list *files)
{
	struct contents_reader reader = { .index = index, .names = names, .files = files };
	return repository_read_contents(repository, architecture, read_contents_line, &reader);
}
