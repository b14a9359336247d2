#include "bundler/fetch/selection.h"

#include "bundler/packages/control.h"
#include "bundler/packages/layout.h"
#include "bundler/packages/limits.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <stdlib.h>
#include <string.h>

struct selection {
	const struct repository *repository;
	const struct needs *needs;
	struct package_index index;
	string_list wanted; /* dependencies, for apt to satisfy */
	string_list recommended;
	struct pool *pool;
};

static void selection_free(struct selection *selection)
{
	index_free(&selection->index);
	free(selection->wanted.items);
	free(selection->recommended.items);
}

/* Programs */

static const struct listed_package *find_in_contents(struct selection *selection, const char *name)
{
	const char *architectures[] = { selection->repository->target.architecture, "all" };
	cleanup(table_free) struct table names = { 0 };
	table_add(&names, name);
	const struct listed_package *best = NULL;
	for (size_t i = 0; i < COUNT(architectures) && !best; i++) {
		cleanup_vector listed_file_list files = { 0 };
		index_find_files(selection->repository, &selection->index, architectures[i], &names,
				 &files);
		vector_each (file, &files) {
			cleanup_free char *path = xformat("/%s", file->path);
			if (layout_use(path) == USE_AS_PROGRAM &&
			    (!best || file->package->installed_size < best->installed_size))
				best = file->package;
		}
	}
	return best;
}

/* The name of the package to ask for; null if there is none. */
static const char *package_for_program(struct selection *selection, const char *name)
{
	/* These are links that install scripts make, or are in every root. */
	static const char *const known[][2] = { { "sh", "dash" },
						{ "env", "coreutils" },
						{ "awk", "mawk" },
						{ "java", "default-jre" } };
	const struct package_index *index = &selection->index;
	for (size_t i = 0; i < COUNT(known); i++)
		if (text_equal(name, known[i][0]) && table_get(&index->by_name, known[i][1]))
			return known[i][1];
	if (table_get(&index->by_name, name))
		return name;
	const struct listed_package *owner = find_in_contents(selection, name);
	if (owner)
		return pool_copy(selection->pool, owner->name);
	return table_get(&index->provided, name) ? name : NULL;
}

static void want_programs(struct selection *selection, struct gaps *gaps)
{
	const struct needs *needs = selection->needs;
	vector_each (program, &needs->programs) {
		const char *name = path_name(*program);
		const char *package = package_for_program(selection, name);
		/* One of the packages that were named may have it as an alternative. */
		if (!package && needs->dependencies.count == 0)
			vector_push(&gaps->texts,
				    pool_format(selection->pool, "a package or program named %s",
						name));
		if (!package)
			continue;
		string_list_add_once(&selection->wanted, package);
		const struct listed_package *listed = table_get(&selection->index.by_name, package);
		if (listed && needs->main_program && text_equal(name, needs->main_program))
			control_list_groups(listed->recommends, selection->pool,
					    &selection->recommended);
	}
}

/* Solving */

static bool is_available(const struct selection *selection, const char *group)
{
	cleanup_vector string_list names = { 0 };
	control_list_names(group, selection->pool, &names);
	vector_each (name, &names)
		if (table_get(&selection->index.by_name, *name) ||
		    table_get(&selection->index.provided, *name))
			return true;
	return false;
}

static uint64_t installed_size(const struct selection *selection,
			       const fetched_package_list *packages)
{
	uint64_t size = 0;
	vector_each (package, packages) {
		const struct listed_package *listed =
			table_get(&selection->index.by_name, package->name);
		size += listed ? listed->installed_size : 0;
	}
	return size;
}

/* As apt would install it with the program, unless the gatherer would leave it out anyway. */
static int add_recommended(struct selection *selection, const char *group,
			   fetched_package_list *packages, struct error *err)
{
	if (!is_available(selection, group))
		return 0;
	vector_push(&selection->wanted, group);
	cleanup_vector fetched_package_list more = { 0 };
	int outcome = repository_solve(selection->repository, &selection->wanted, &more, err);
	bool is_too_large = installed_size(selection, &more) >
			    installed_size(selection, packages) + LIMIT_ON_RECOMMENDED;
	if (outcome == 0 && !is_too_large) {
		free(packages->items);
		*packages = more;
		more.items = NULL;
		return 0;
	}
	selection->wanted.count--;
	int length = (int)strcspn(group, " (:|");
	if (is_too_large)
		warn("left-out-package",
		     cure("if the program needs it, pack it with --package %.*s", length, group),
		     "left out %.*s, which is recommended but large", length, group);
	return outcome < 0 ? -1 : 0;
}

static int solve(struct selection *selection, fetched_package_list *packages, struct gaps *gaps,
		 struct error *err)
{
	/* No package says that it depends on these. They have sh, the terminals and C.UTF-8. */
	vector_each (package, &selection->index.all)
		if ((*package)->is_essential)
			string_list_add_once(&selection->wanted, (*package)->name);
	int outcome = repository_solve(selection->repository, &selection->wanted, packages, err);
	if (outcome > 0)
		vector_push(&gaps->texts, pool_copy(selection->pool, err->message));
	if (outcome != 0)
		return outcome < 0 ? -1 : 0;
	vector_each (group, &selection->recommended)
		if (add_recommended(selection, *group, packages, err) < 0)
			return -1;
	return 0;
}

int selection_make(const struct repository *repository, const struct needs *needs,
		   fetched_package_list *packages, struct gaps *gaps, struct error *err)
{
	cleanup(selection_free) struct selection selection = { .repository = repository,
							       .needs = needs,
							       .pool = &repository->apt->pool };
	if (index_read(repository, &selection.index, err) < 0)
		return -1;
	vector_each (group, &needs->dependencies) {
		vector_push(&selection.wanted, *group);
		if (!is_available(&selection, *group))
			vector_push(&gaps->texts,
				    pool_format(selection.pool, "the package %s", *group));
	}
	vector_each (group, &needs->recommended)
		vector_push(&selection.recommended, *group);
	want_programs(&selection, gaps);
	if (gaps->texts.count)
		return 0;
	if (libraries_find(repository, &selection.index, needs, &selection.wanted, gaps, err) < 0)
		return -1;
	return gaps->texts.count ? 0 : solve(&selection, packages, gaps, err);
}
