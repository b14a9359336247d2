#include "bundler/fetch/libraries.h"

#include "bundler/apt/downloads.h"
#include "bundler/fetch/guess.h"
#include "bundler/resolve/resolver.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED_CANDIDATES = 4 };

struct sought {
	const struct library_need *need;
	string_list candidates; /* packages, the likeliest first */
	const char *package; /* that has it, once one is confirmed */
	const char *lacking_version; /* in a build that was found */
};

struct search {
	const struct repository *repository;
	struct package_index *index;
	const struct machine *machine;
	VECTOR(struct sought) libraries;
	struct table opened; /* a set of packages */
	struct pool *pool;
};

static void search_free(struct search *search)
{
	vector_each (sought, &search->libraries)
		free(sought->candidates.items);
	free(search->libraries.items);
	table_free(&search->opened);
}

/* `folder` has no slash at its start. */
static bool is_searched_by_loader(const struct machine *machine, const char *folder)
{
	const char *below_prefix = text_after(folder, "usr/X11R6/")   ?:
					   text_after(folder, "usr/") ?:
									folder;
	cleanup_free char *multiarch = xformat("lib/%s-linux-gnu", machine->name);
	return text_equal(below_prefix, "lib") || text_equal(below_prefix, multiarch) ||
	       (machine->word_size == 8 && text_equal(below_prefix, "lib64"));
}

/* 1 where the loader looks, 2 in a folder below that, as alternatives lie, and otherwise 0. */
static int depth_of(const struct search *search, const char *path)
{
	cleanup_free char *folder = path_folder(path + strspn(path, "/"));
	cleanup_free char *above = path_folder(folder);
	if (is_searched_by_loader(search->machine, folder))
		return 1;
	return is_searched_by_loader(search->machine, above) ? 2 : 0;
}

/* Candidates */

/* Lower is better. */
static int rank_of(const struct search *search, const struct listed_file *file)
{
	int likeness = guess_likeness(path_name(file->path), file->package);
	return 1000 * (depth_of(search, file->path) + 2 * !file->package->is_free) - likeness;
}

static int by_rank(const void *first, const void *second, void *search)
{
	const struct listed_file *a = first, *b = second;
	int order = rank_of(search, a) - rank_of(search, b);
	if (order == 0)
		order = (int)strlen(a->package->name) - (int)strlen(b->package->name);
	return order ? order : strcmp(a->package->name, b->package->name);
}

static void add_listed(struct search *search, struct sought *sought, const listed_file_list *files)
{
	cleanup_vector listed_file_list own = { 0 };
	vector_each (file, files) {
		int depth = depth_of(search, file->path);
		/* Below the loader's folders, most copies are private to some application. */
		bool is_public =
			depth == 1 || (depth == 2 && text_after(file->package->name, "lib") &&
				       !text_ends_with(file->package->name, "-dbg"));
		if (is_public && text_equal(path_name(file->path), sought->need->name))
			vector_push(&own, *file);
	}
	if (own.count)
		qsort_r(own.items, own.count, sizeof *own.items, by_rank, search);
	for (size_t i = 0; i < own.count && i < MOST_LISTED_CANDIDATES; i++)
		string_list_add_once(&sought->candidates, own.items[i].package->name);
}

/* Returns whether there is a Contents index. Even then, it may be older than the packages. */
static bool list_candidates(struct search *search)
{
	cleanup(table_free) struct table names = { 0 };
	vector_each (sought, &search->libraries)
		table_add(&names, sought->need->name);
	cleanup_vector listed_file_list files = { 0 };
	bool has_contents =
		index_find_files(search->repository, search->index,
				 search->repository->target.architecture, &names, &files);
	vector_each (sought, &search->libraries) {
		add_listed(search, sought, &files);
		guess_packages(search->index, sought->need->name,
			       has_contents ? LIKENESS_EXACT : LIKENESS_FAMILY,
			       &sought->candidates);
	}
	return has_contents;
}

/* Confirming */

static void check_library(struct search *search, struct sought *sought, const char *package,
			  struct resolver *resolver, const struct source_path *path)
{
	const struct elf_facts *elf = resolver_elf(resolver, path);
	/* A link may lead into a package that this one depends on. */
	bool is_link_out = !source_real(path) && source_link_text(path);
	if (!is_link_out && (!elf || elf->machine != search->machine->number))
		return;
	for (size_t i = 0; elf && i < sought->need->versions.count; i++) {
		const char *version = sought->need->versions.items[i];
		if (!string_list_has(&elf->versions, version)) {
			sought->lacking_version = version;
			return;
		}
	}
	sought->package = package;
}

static int open_package(struct search *search, const struct fetched_package *package,
			struct error *err)
{
	const char *file = download_path(search->repository->apt, package), *culprit;
	const struct layer_options options = { .checked_folder = search->repository->apt->folder };
	const string_list layers = { .items = &file, .count = 1 };
	cleanup(source_free) struct source *source = source_new(&layers, &options, &culprit, err);
	if (!source)
		return fail_in(err, "%s", package->name);
	cleanup(resolver_free) struct resolver resolver;
	resolver_init(&resolver, source);
	vector_each (unpacked, source_unpacked_packages(source))
		vector_each (path, &(*unpacked)->files)
			vector_each (sought, &search->libraries)
				if (!sought->package &&
				    text_equal(path_name(*path), sought->need->name) &&
				    depth_of(search, *path))
					check_library(search, sought, package->name, &resolver,
						      source_at(source, *path));
	return 0;
}

static int open_packages(struct search *search, const fetched_package_list *packages,
			 struct error *err)
{
	const struct repository *repository = search->repository;
	if (downloads_fetch(repository->apt, &repository->target, packages, err) < 0)
		return -1;
	vector_each (package, packages)
		if (table_add(&search->opened, package->name) &&
		    open_package(search, package, err) < 0)
			return -1;
	return 0;
}

static const char *next_candidate(const struct search *search, const struct sought *sought)
{
	vector_each (name, &sought->candidates)
		if (!sought->package && !table_get(&search->opened, *name))
			return *name;
	return NULL;
}

/* In each round, every library that is still sought gets its next candidate. */
static int try_candidates(struct search *search, struct error *err)
{
	for (;;) {
		cleanup_vector string_list names = { 0 };
		vector_each (sought, &search->libraries) {
			const char *name = next_candidate(search, sought);
			if (name)
				string_list_add_once(&names, name);
		}
		if (names.count == 0)
			return 0;
		cleanup_vector fetched_package_list packages = { 0 };
		if (repository_look_up(search->repository, &names, &packages, err) < 0 ||
		    open_packages(search, &packages, err) < 0)
			return -1;
		vector_each (name, &names)
			table_add(&search->opened, *name);
	}
}

static void list_confirmed(const struct search *search, string_list *packages)
{
	vector_each (sought, &search->libraries)
		if (sought->package)
			string_list_add_once(packages, sought->package);
}

/* A library that no name leads to is often in a package that the others depend on. */
static int try_dependencies(struct search *search, const string_list *chosen, struct error *err)
{
	bool is_any_sought = false;
	vector_each (sought, &search->libraries)
		is_any_sought |= !sought->package && !sought->lacking_version;
	if (!is_any_sought)
		return 0;
	cleanup_vector string_list names = { 0 };
	vector_each (name, chosen)
		vector_push(&names, *name);
	list_confirmed(search, &names);
	cleanup_vector fetched_package_list packages = { 0 };
	int outcome = repository_solve(search->repository, &names, &packages, err);
	return outcome < 0 ? -1 : open_packages(search, &packages, err);
}

/* With `only_hopeless`, a library that still has a candidate is no gap. */
static void list_gaps(const struct search *search, bool only_hopeless, struct gaps *gaps)
{
	vector_each (sought, &search->libraries) {
		const struct library_need *need = sought->need;
		if (sought->package || need->is_optional ||
		    (only_hopeless && sought->candidates.count))
			continue;
		const char *version = sought->lacking_version;
		vector_push(&gaps->texts, pool_format(search->pool, "%s%s%s", need->name,
						      version ? " with " : "", version ?: ""));
		/* glibc never drops a version. */
		gaps->is_too_old |= version && text_after(version, "GLIBC_2.");
	}
}

int libraries_find(const struct repository *repository, struct package_index *index,
		   const struct needs *needs, string_list *packages, struct gaps *gaps,
		   struct error *err)
{
	if (needs->libraries.count == 0)
		return 0;
	cleanup(search_free) struct search search = {
		.repository = repository,
		.index = index,
		.machine = machine_of_debian(repository->target.architecture),
		.pool = &repository->apt->pool,
	};
	vector_each (need, &needs->libraries)
		vector_push(&search.libraries, (struct sought){ .need = *need });

	bool has_contents = list_candidates(&search);
	if (has_contents)
		list_gaps(&search, true, gaps);
	else
		report("%s has no usable list of its packages' files, so libraries are looked up "
		       "by package name",
		       repository->title);
	/* Nothing is downloaded from a release that the indexes rule out. */
	if (gaps->texts.count)
		return 0;
	if (try_candidates(&search, err) < 0 ||
	    (!has_contents && try_dependencies(&search, packages, err) < 0))
		return -1;
	list_gaps(&search, false, gaps);
	list_confirmed(&search, packages);
	return 0;
}
