#include "bundler/packages/database.h"

#include "bundler/base/table.h"
#include "bundler/packages/layout.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

#define COMMON_LICENCES "/usr/share/common-licenses/"

enum { LONGEST_COPYRIGHT = 64 << 20, DEEPEST_LICENCE = 5 };

/* One line of a package's list of files. */
struct listing {
	const char *path;
	const struct installed_package *package;
	struct listing *next;
};

/* A host lists some 300,000 paths, and a bundle asks about few. A listed path may go through a
 * link, as /lib does to /usr/lib, so it has to be resolved. That is put off until someone asks
 * about a file of the same name. */
struct index {
	const struct source_path *top;
	struct listing **buckets; /* by the hash of the last part */
	size_t bucket_count, package_count;
	struct table resolved_names;
	struct table owners; /* by place */
	struct table by_name;
};

struct packages {
	const struct source *source;
	struct index *system; /* dpkg, rpm and apk */
	struct table conda_by_folder; /* the index of the environment that each folder lies in */
	struct table pypi_by_prefix;
	VECTOR(struct index *) indexes;
	struct pool pool;
};

struct packages *packages_new(const struct source *source)
{
	struct packages *packages = xcalloc(1, sizeof *packages);
	packages->source = source;
	return packages;
}

void packages_free(struct packages **packages)
{
	struct packages *own = *packages;
	if (!own)
		return;
	vector_each (index, &own->indexes) {
		table_free(&(*index)->resolved_names);
		table_free(&(*index)->owners);
		table_free(&(*index)->by_name);
	}
	free(own->indexes.items);
	table_free(&own->conda_by_folder);
	table_free(&own->pypi_by_prefix);
	pool_free(&own->pool);
	free_indirect(packages);
}

struct installed_package *database_add(struct database *database, struct package id)
{
	struct installed_package *package = pool_new(database->pool, struct installed_package);
	for (size_t i = 0; i < PACKAGE_FIELD_COUNT; i++)
		*package_field(&package->id, i) =
			pool_copy(database->pool, *package_field(&id, i) ?: "");
	package->key = pool_format(database->pool, "%s %s %s %s", database->top->key,
				   package->id.kind, package->id.name, package->id.architecture);
	package->built_from = package->id.name;
	package->contents = pool_new(database->pool, struct package_contents);
	package->top = database->top;
	pool_adopt(database->pool, &package->files);
	pool_adopt(database->pool, &package->licences);
	pool_adopt(database->pool, &package->settings);
	pool_adopt(database->pool, &package->provides);
	for (enum relation relation = 0; relation < RELATION_NONE; relation++) {
		pool_adopt(database->pool, &package->related[relation]);
		pool_adopt(database->pool, &package->related_names[relation]);
	}
	vector_push(&database->packages, package);
	return package;
}

const struct source_path *package_file(const struct installed_package *package, const char *listed)
{
	return source_join(package->top, listed + strspn(listed, "/"));
}

static struct listing **bucket_of(const struct index *index, const char *name)
{
	return &index->buckets[checksum(name, strlen(name)) % index->bucket_count];
}

/* Takes over the database's list. */
static struct index *make_index(struct packages *packages, struct database *database)
{
	size_t count = 1;
	vector_each (package, &database->packages)
		count += (*package)->files.count;
	struct index *index = pool_new(&packages->pool, struct index);
	index->top = database->top;
	index->bucket_count = count;
	index->package_count = database->packages.count;
	index->buckets = pool_keep(&packages->pool, xcalloc(count, sizeof(struct listing *)));
	struct listing *listing = pool_keep(&packages->pool, xcalloc(count, sizeof *listing));
	vector_each (package, &database->packages) {
		vector_each (path, &(*package)->files) {
			struct listing **bucket = bucket_of(index, path_name(*path));
			*listing = (struct listing){ .path = *path,
						     .package = *package,
						     .next = *bucket };
			*bucket = listing++;
		}
	}
	database_relate(database, &index->by_name);
	free(database->packages.items);
	vector_push(&packages->indexes, index);
	return index;
}

static bool lists_name(const struct index *index, const char *name)
{
	for (const struct listing *at = *bucket_of(index, name); at; at = at->next)
		if (text_equal(path_name(at->path), name))
			return true;
	return false;
}

static const struct installed_package *find_owner(struct index *index,
						  const struct source_path *place)
{
	if (lists_name(index, place->name) && table_add(&index->resolved_names, place->name)) {
		/* A bucket starts with the last package, so the first one to list a path wins. */
		for (const struct listing *at = *bucket_of(index, place->name); at; at = at->next) {
			if (!text_equal(path_name(at->path), place->name))
				continue;
			const struct source_path *listed =
				source_place(package_file(at->package, at->path));
			if (listed)
				table_put(&index->owners, listed->key, at->package);
		}
	}
	return table_get(&index->owners, place->key);
}

static const char *read_distribution(struct packages *packages)
{
	cleanup_free char *text =
		source_read_start(source_at(packages->source, "/etc/os-release"), 4096);
	if (!text)
		text = source_read_start(source_at(packages->source, "/usr/lib/os-release"), 4096);
	for (char *rest = text; rest;) {
		const char *id = text_after(strsep(&rest, "\n"), "ID=");
		if (!id)
			continue;
		id += strspn(id, "\"");
		return pool_keep(&packages->pool, xstrndup(id, strcspn(id, "\"")));
	}
	return "";
}

static struct index *system_index(struct packages *packages)
{
	if (!packages->system) {
		struct database database = {
			.top = source_at(packages->source, "/"),
			.distribution = read_distribution(packages),
			.pool = &packages->pool,
		};
		dpkg_read(&database);
		rpm_read(&database);
		apk_read(&database);
		packages->system = make_index(packages, &database);
	}
	return packages->system;
}

/* Of the innermost environment that holds the folder; an empty one if there is none. */
static struct index *conda_index(struct packages *packages, const struct source_path *folder)
{
	struct index *index = table_get(&packages->conda_by_folder, folder->key);
	if (index)
		return index;
	struct database database = { .top = folder, .pool = &packages->pool };
	conda_read(&database);
	if (database.packages.count || !folder->folder)
		index = make_index(packages, &database);
	else
		index = conda_index(packages, folder->folder);
	table_put(&packages->conda_by_folder, folder->key, index);
	return index;
}

/* A wheel's files lie in PREFIX/lib/pythonX.Y/site-packages, PREFIX/bin and PREFIX/share. */
static const struct source_path *python_prefix_of(const struct source_path *place)
{
	const struct source_path *prefix = NULL;
	/* The outermost site counts, since a package may carry others within itself. */
	for (const struct source_path *at = place; at && at->folder; at = at->folder) {
		if (text_ends_with(at->name, "-packages") && at->folder->folder)
			prefix = at->folder->folder->folder;
		else if (!prefix && (text_equal(at->name, "bin") || text_equal(at->name, "share")))
			prefix = at->folder;
	}
	return prefix;
}

/* Null if pip would not install there. */
static struct index *pypi_index(struct packages *packages, const struct source_path *place)
{
	const struct source_path *prefix = python_prefix_of(place);
	if (!prefix)
		return NULL;
	struct index *index = table_get(&packages->pypi_by_prefix, prefix->key);
	if (!index) {
		struct database database = { .top = prefix, .pool = &packages->pool };
		pypi_read(&database);
		index = make_index(packages, &database);
		table_put(&packages->pypi_by_prefix, prefix->key, index);
	}
	return index;
}

const struct installed_package *packages_owner(struct packages *packages,
					       const struct source_path *place)
{
	if (!place->folder)
		return NULL;
	const struct installed_package *owner =
		find_owner(conda_index(packages, place->folder), place);
	if (!owner && !source_is_at_hand(place))
		owner = find_owner(system_index(packages), place);
	/* Last, because the others install Python's own records along with their packages. */
	struct index *pypi = owner ? NULL : pypi_index(packages, place);
	return pypi ? find_owner(pypi, place) : owner;
}

const struct source_path *packages_top(struct packages *packages, const struct source_path *place)
{
	return conda_index(packages, place->folder ?: place)->top;
}

const struct source_path *packages_prefix(struct packages *packages,
					  const struct source_path *place)
{
	const struct source_path *top = packages_top(packages, place);
	if (top->folder || path_under(place->text, "/usr"))
		return top;
	const struct index *pypi = pypi_index(packages, place);
	return pypi && pypi->package_count ? pypi->top : top;
}

const struct installed_package *packages_find(struct packages *packages, const char *name,
					      const struct source_path *near)
{
	const struct installed_package *owner = packages_owner(packages, near);
	const char *architecture = owner ? owner->id.architecture : "";
	const struct installed_package *package =
		database_find(&conda_index(packages, near->folder)->by_name, name, architecture);
	if (!package)
		package = database_find(&system_index(packages)->by_name, name, architecture);
	const struct index *pypi = package ? NULL : pypi_index(packages, near);
	return pypi ? database_find(&pypi->by_name, name, architecture) : package;
}

/* Links in a folder are not followed: they could lead to the packer's own files. */
static void list_texts(const struct source_path *place, int depth, licence_list *texts)
{
	const struct source_status *status = source_status(place);
	if (status && S_ISREG(status->mode))
		vector_push(texts, (struct licence_text){ .real = place });
	if (!status || !S_ISDIR(status->mode) || depth == DEEPEST_LICENCE)
		return;
	cleanup_vector source_path_list children = { 0 };
	source_list(place, &children);
	vector_each (child, &children)
		list_texts(*child, depth + 1, texts);
}

/* Debian's copyright files only name the licences that many packages share. */
static void list_shared_texts(const struct source_path *copyright, licence_list *texts)
{
	cleanup_free char *text = source_read(copyright, LONGEST_COPYRIGHT, NULL);
	for (const char *at = text; at && (at = strstr(at, COMMON_LICENCES)); at++) {
		size_t length = strlen(COMMON_LICENCES);
		length += strcspn(at + length, " \n'\"`,;)>/");
		if (at[length - 1] == '.')
			length--;
		cleanup_free char *path = xstrndup(at, length);
		const struct source_path *real = source_real(source_join(copyright, path));
		if (source_is_file(real))
			vector_push(texts,
				    (struct licence_text){ .real = real, .is_shared = true });
	}
}

void package_list_licences(const struct installed_package *package, licence_list *texts)
{
	vector_each (path, &package->licences) {
		list_texts(source_real(*path), 0, texts);
		if (text_equal(package->id.kind, "deb"))
			list_shared_texts(*path, texts);
	}
}
