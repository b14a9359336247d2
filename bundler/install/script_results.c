/* The links and settings that packages' install scripts make with update-alternatives, ln and ucf.
 * Each is made only if what it comes from exists, and nothing lies in its place. */
#include "bundler/install/install.h"

#include "bundler/base/table.h"
#include "bundler/install/script_commands.h"
#include "bundler/packages/control.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_SETTING = 16 << 20 };

struct result {
	const char *path, *original;
	bool is_copy; /* otherwise it is a link */
	long priority;
	struct unpacked_package *package;
};

struct results {
	const struct source *source;
	struct unpacked_package *package; /* whose script is being read */
	struct table by_path;
	struct pool pool;
};

static void note(struct results *results, struct result result)
{
	if (result.path[0] != '/' || result.original[0] != '/')
		return;
	const struct result *rival = table_get(&results->by_path, result.path);
	if (rival && rival->priority >= result.priority)
		return;
	struct result *kept = pool_new(&results->pool, struct result);
	*kept = result;
	kept->package = results->package;
	table_put(&results->by_path, kept->path, kept);
}

/* --install LINK NAME PATH PRIORITY [--slave LINK NAME PATH]... */
static void note_alternative(struct results *results, const string_list *words)
{
	long priority = 0;
	for (size_t i = 1; i + 3 < words->count; i++) {
		bool is_main = text_equal(words->items[i], "--install");
		if (is_main && i + 4 < words->count)
			priority = strtol(words->items[i + 4], NULL, 10);
		if ((is_main || text_equal(words->items[i], "--slave")) &&
		    source_real(source_at(results->source, words->items[i + 3])))
			note(results, (struct result){ .path = words->items[i + 1],
						       .original = words->items[i + 3],
						       .priority = priority });
	}
}

static void note_command(void *context, const string_list *words)
{
	struct results *results = context;
	const char *program = path_name(words->items[0]);
	if (text_equal(program, "update-alternatives")) {
		note_alternative(results, words);
		return;
	}
	cleanup_vector string_list operands = { 0 };
	for (size_t i = 1; i < words->count; i++)
		if (words->items[i][0] != '-' && !strchr(words->items[i], '>'))
			vector_push(&operands, words->items[i]);
	if (operands.count < 2)
		return;
	struct result result = { .path = operands.items[operands.count - 1],
				 .original = operands.items[operands.count - 2],
				 .is_copy = text_equal(program, "ucf") };
	/* Links in /etc are choices that exclude each other, and each has a default without them.
	 */
	bool is_link = text_equal(program, "ln") && operands.count == 2 &&
		       !path_under(result.path, "/etc");
	if (result.is_copy || is_link)
		note(results, result);
}

static int make(struct source *source, const struct result *result, struct error *err)
{
	const struct source_path *path = source_at(source, result->path);
	const struct source_path *original = source_at(source, result->original);
	const struct source_path *folder = source_real(path->folder);
	/* A script that writes into a folder that no package has is about some other software. */
	if (source_status(path) || !source_real(original) ||
	    (!result->is_copy && !source_is_folder(folder)))
		return 0;
	size_t size;
	cleanup_free char *text =
		result->is_copy ? source_read(original, LONGEST_SETTING, &size) : NULL;
	if (result->is_copy && !text)
		return 0;
	source_add_to_package(source, result->package, result->path);
	if (text)
		return source_write_file(source, result->path, text, size, err);
	/* A relative link also works when the root is looked at from outside. */
	cleanup_free char *target = path_relative(folder->text, source_place(original)->text);
	return source_write_link(source, result->path, target, err);
}

int install_script_results(struct source *source, struct error *err)
{
	struct results results = { .source = source };
	vector_each (package, source_unpacked_packages(source)) {
		if (!(*package)->postinst)
			continue;
		cleanup_free char *name = control_field((*package)->control ?: "", "Package");
		results.package = *package;
		script_commands_visit((*package)->postinst, name, &results.pool, note_command,
				      &results);
	}
	cleanup_vector VECTOR(const struct result *) all = { 0 };
	table_list(&results.by_path, &all);
	int outcome = 0;
	for (size_t i = 0; i < all.count && outcome == 0; i++)
		outcome = make(source, all.items[i], err);
	table_free(&results.by_path);
	pool_free(&results.pool);
	return outcome;
}
