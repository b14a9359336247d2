#include "bundler/pack/lock.h"

#include "common/base/log.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

/* A link's content is its target. */
static int hash_input(const struct entry *entry, const struct image_content *content,
		      struct digest *digest, struct error *err)
{
	const struct gathered_file *origin = content->origin;
	/* It was rewritten so as not to depend on where it lies. */
	if (content->data) {
		*digest = hash_bytes(content->data, entry->size);
		return 0;
	}
	if (entry->type == ENTRY_LINK) {
		*digest = hash_bytes(entry->target, strlen(entry->target));
		return 0;
	}
	cleanup_fd int fd = source_open_real(origin->place);
	if (fd < 0 || hash_file_range(fd, 0, entry->size, digest) < 0)
		return fail_errno(err, cure("make it readable, or --exclude it"), "cannot read %s",
				  origin->place->text);
	return 0;
}

/* In the lock file, a name and a version are one word each. */
static const char *as_word(struct pool *pool, const char *text)
{
	char *word = pool_keep(pool, text_printable(text));
	for (char *space = word; (space = strchr(space, ' '));)
		*space = '_';
	return word;
}

static int by_package_and_path(const void *first, const void *second)
{
	const struct locked_input *a = first, *b = second;
	int order = strcmp(a->package ?: "", b->package ?: "");
	if (order == 0)
		order = strcmp(a->version ?: "", b->version ?: "");
	return order ? order : strcmp(a->path, b->path);
}

int lock_list_inputs(const struct image *image, struct pool *pool, locked_input_list *inputs,
		     struct error *err)
{
	for (size_t i = 0; i < image->manifest.entries.count; i++) {
		const struct entry *entry = &image->manifest.entries.items[i];
		const struct image_content *content = &image->contents[i];
		if (!content->origin || entry->type == ENTRY_FOLDER)
			continue;
		struct digest digest;
		if (hash_input(entry, content, &digest, err) < 0)
			return -1;
		cleanup_free char *printable = text_printable(entry->path);
		struct locked_input input = {
			.path = pool_format(pool, "/%s", printable),
			.sha256 = pool_copy(pool, text_hex(digest.bytes, sizeof digest.bytes).text),
		};
		const struct package *owner =
			entry->owner ? &image->manifest.packages.items[entry->owner - 1] : NULL;
		if (owner && *owner->name) {
			input.package = as_word(pool, owner->name);
			input.version = as_word(pool, owner->version);
		}
		vector_push(inputs, input);
	}
	if (inputs->count)
		qsort(inputs->items, inputs->count, sizeof *inputs->items, by_package_and_path);
	return 0;
}

/* What differs in one package, or among the files of none. */
struct difference {
	const char *package; /* "" for none */
	const char *locked_version, *version; /* null if it is absent there */
	string_list files; /* each a sentence */
};

struct comparison {
	struct table by_package;
	struct pool pool;
};

static struct difference *difference_of(struct comparison *comparison, const char *package)
{
	struct difference *difference = table_get(&comparison->by_package, package ?: "");
	if (!difference) {
		difference = pool_new(&comparison->pool, struct difference);
		difference->package = package ?: "";
		pool_adopt(&comparison->pool, &difference->files);
		table_put(&comparison->by_package, difference->package, difference);
	}
	return difference;
}

static void note_file(struct comparison *comparison, const struct locked_input *input,
		      const char *what)
{
	string_list *files = &difference_of(comparison, input->package)->files;
	vector_push(files, pool_format(&comparison->pool, "%s %s", input->path, what));
}

static void compare_inputs(struct comparison *comparison, const locked_input_list *locked,
			   const locked_input_list *present)
{
	cleanup(table_free) struct table by_path = { 0 }, listed = { 0 };
	vector_each (input, present)
		table_put(&by_path, input->path, input);
	bool has_versions = false;
	vector_each (old, locked) {
		const struct locked_input *input = table_get(&by_path, old->path);
		if (!input)
			note_file(comparison, old, "has been removed from the bundle");
		else if (strcasecmp(input->sha256, old->sha256) != 0)
			note_file(comparison, input, "has changed");
		table_add(&listed, old->path);
		difference_of(comparison, old->package)->locked_version = old->version;
		has_versions |= old->package != NULL;
	}
	vector_each (input, present) {
		if (!table_get(&listed, input->path))
			note_file(comparison, input, "is new");
		if (has_versions)
			difference_of(comparison, input->package)->version = input->version;
	}
}

/* Null if the package is the same. */
static const char *package_change(struct pool *pool, const struct difference *difference)
{
	const char *name = difference->package;
	const char *old = difference->locked_version, *new = difference->version;
	if (old && new &&strcasecmp(old, new) != 0)
		return pool_format(pool, "%s has changed from version %s to %s", name, old, new);
	if (old && !new)
		return pool_format(pool, "%s %s has been removed from the bundle", name, old);
	if (new && !old)
		return pool_format(pool, "%s %s is new", name, new);
	return NULL;
}

/* Gives a heading and indented files for each package, and returns the number of differences. */
static size_t describe(struct comparison *comparison, string_list *lines, const char **last)
{
	struct pool *pool = &comparison->pool;
	cleanup_vector VECTOR(const struct difference *) differences = { 0 };
	table_list(&comparison->by_package, &differences);
	size_t count = 0;
	vector_each (item, &differences) {
		const struct difference *difference = *item;
		const char *change = package_change(pool, difference);
		const char *name = *difference->package ? difference->package :
							  "files that belong to no package";
		if (change || difference->files.count)
			vector_push(lines, pool_format(pool, "%s:", change ?: name));
		if (change) {
			*last = change;
			count++;
		}
		vector_each (file, &difference->files) {
			vector_push(lines, pool_format(pool, "  %s", *file));
			*last = *difference->package ?
					pool_format(pool, "%s (in %s)", *file, name) :
					*file;
			count++;
		}
	}
	return count;
}

static int check_white_space(const char *path, const struct lock_file *lock,
			     const locked_input_list *inputs, struct error *err)
{
	cleanup(table_free) struct table present = { 0 };
	vector_each (input, inputs)
		table_add(&present, input->path);
	vector_each (locked, &lock->inputs)
		if (!table_get(&present, locked->path) &&
		    (text_ends_with(locked->path, " ") || text_ends_with(locked->path, "\t")))
			return fail(err,
				    cure("remove the white space, unless it is part of the name"),
				    "%s: '%s' ends in white space, and the bundle has no such file",
				    path, locked->path);
	return 0;
}

static void comparison_free(struct comparison *comparison)
{
	table_free(&comparison->by_package);
	pool_free(&comparison->pool);
}

int lock_compare(const char *path, const struct lock_file *lock, const locked_input_list *inputs,
		 struct error *err)
{
	if (check_white_space(path, lock, inputs, err) < 0)
		return -1;
	cleanup(comparison_free) struct comparison comparison = { 0 };
	compare_inputs(&comparison, &lock->inputs, inputs);
	cleanup_vector string_list lines = { 0 };
	const char *last = NULL;
	size_t count = describe(&comparison, &lines, &last);
	if (count == 0)
		return 0;
	struct cure advice = cure("restore the inputs, or remove %s to accept them", path);
	if (count == 1)
		return fail(err, advice, "%s since the inputs were locked", last);
	vector_each (line, &lines)
		report("%s", *line);
	return fail(err, advice, "the inputs differ from %s in these %zu ways", path, count);
}
