/* There are three ways to make a name lead to its library ahead of the caller's LD_LIBRARY_PATH:
 *
 *   1. Its folder goes on the library path. This is the best, since the file stays as it is and
 *      sees its usual neighbours. But every search tries each folder, so the path must be short.
 *   2. A link of that name goes into a folder at the front of the path. The library then has that
 *      folder as its $ORIGIN, so whatever it would find by $ORIGIN needs a link too.
 *   3. If the library that asks has a RUNPATH with $ORIGIN that finds it, that becomes an RPATH.
 *      This is for a library that looks for its neighbours, or shares its name with another.
 *
 * An example, with these requirements:
 *
 *     libc.so.6   /usr/lib/libc.so.6     at start
 *     libui.so    /opt/lib/libui.so      at start
 *     libz.so     /opt/lib/libz.so       at start, although /usr/lib has a libz.so too
 *     libfft.so   /opt/a/libfft.so       by the RUNPATH of /opt/a/plugin.so
 *     libfft.so   /opt/b/libfft.so       by the RUNPATH of /opt/b/plugin.so
 *
 * /opt/lib has most names at start, so the path is /opt/lib:/usr/lib:/opt/a:/opt/b. Then each name
 * is looked up as the loader would. All are right but the last, which would get the file in /opt/a,
 * so /opt/b/plugin.so gets an RPATH. Had /usr/lib come first, libz.so would get a link. With a
 * thousand such plug-ins, their folders stay off the path, and each name gets a link. */
#include "bundler/link/library_path.h"

#include "bundler/resolve/search.h"
#include "bundler/resolve/uses.h"
#include "common/base/path.h"

#include <stdlib.h>
#include <string.h>

/* If more folders than the first number could go on the path, it stops at the second. Those that
 * are needed at start, or by a library that looks for its neighbours, always go on it. */
enum { MOST_FOLDERS = 32, FEW_FOLDERS = 8 };

struct builder {
	const struct library_path_call *call;
	struct library_path *path;
	struct search_changes *changes;
	VECTOR(struct requirement) requirements;
	size_t room;
	struct table folders_on_path;
	struct table links_by_name; /* to the file */
	struct table lost_origins; /* the libraries with a search path that are reached by a link */
	struct table
		first_by_name; /* the requirement that decides what the path gives for a name */
};

/* The folders */

static void add_folder(struct builder *builder, const char *folder)
{
	size_t size = strlen(folder) + 1;
	/* The loader would split or expand these characters. */
	if (size > builder->room || strpbrk(folder, ":;$\n") ||
	    !table_add(&builder->folders_on_path, folder))
		return;
	vector_push(&builder->path->folders, folder);
	builder->room -= size;
}

/* The loader tries the folders in turn for each name, so the one with most names goes first. */
static void add_busiest_folder(struct builder *builder)
{
	cleanup(table_free) struct table counts = { 0 };
	vector_each (requirement, &builder->call->start->list) {
		size_t count = (size_t)table_get(&counts, requirement->folder) +
			       (requirement->at_start ? 1 : 0);
		table_put(&counts, requirement->folder, (void *)count);
	}
	const char *busiest = NULL;
	size_t most = 0;
	vector_each (requirement, &builder->call->start->list) {
		size_t count = (size_t)table_get(&counts, requirement->folder);
		if (count > most) {
			most = count;
			busiest = requirement->folder;
		}
	}
	if (busiest)
		add_folder(builder, busiest);
}

/* In the order in which they should be searched. */
static void list_candidates(const struct builder *builder, string_list *folders)
{
	cleanup(table_free) struct table listed = { 0 };
	vector_each (requirement, &builder->requirements)
		if (!requirement->finder && table_add(&listed, requirement->folder))
			vector_push(folders, requirement->folder);
	vector_each (item, &builder->call->plugins->plugin_folders)
		if (table_add(&listed, item->folder))
			vector_push(folders, item->folder);
	vector_each (requirement, &builder->requirements)
		if (table_add(&listed, requirement->folder))
			vector_push(folders, requirement->folder);
}

static bool imports(const struct builder *builder, const struct source_path *real,
		    const char *function)
{
	return string_list_has(&resolver_uses(builder->call->process->resolver, real)->imports,
			       function);
}

/* Whether it would notice that it was loaded through a link. */
static bool looks_for_neighbours(const struct builder *builder, const struct tree_node *library)
{
	const struct source_path *real = library->origin->place;
	return imports(builder, real, "dladdr") || imports(builder, real, "dlinfo");
}

static bool must_be_on_path(const struct builder *builder, const struct requirement *requirement)
{
	return requirement->at_start ||
	       (!requirement->finder && looks_for_neighbours(builder, requirement->file));
}

static void choose_folders(struct builder *builder)
{
	add_busiest_folder(builder);
	cleanup_vector string_list candidates = { 0 };
	list_candidates(builder, &candidates);
	size_t count = candidates.count;
	if (count > MOST_FOLDERS) {
		count = FEW_FOLDERS;
		vector_each (requirement, &builder->requirements)
			if (must_be_on_path(builder, requirement))
				add_folder(builder, requirement->folder);
	}
	for (size_t i = 0; i < count; i++)
		add_folder(builder, candidates.items[i]);
}

/* What the folders do not give */

static const struct tree_node *what_path_gives(const struct builder *builder, const char *name)
{
	const struct tree_node *node = table_get(&builder->links_by_name, name);
	for (size_t i = 0; !node && i < builder->path->folders.count; i++) {
		cleanup_free char *candidate = path_join(builder->path->folders.items[i], name);
		node = tree_behind(builder->call->tree, candidate);
	}
	return node;
}

static bool has_own_search_path(const struct builder *builder, const struct tree_node *library)
{
	const struct elf_facts *elf =
		resolver_elf(builder->call->process->resolver, library->origin->place);
	return elf->rpath || elf->runpath;
}

static void add_link(struct builder *builder, const char *name, const struct tree_node *file)
{
	vector_push(&builder->path->links, (struct library_link){ .name = name, .file = file });
	table_put(&builder->links_by_name, name, file);
	if (has_own_search_path(builder, file))
		table_add(&builder->lost_origins, file->path);
}

static const char *path_of(const struct builder *builder, const struct object *object)
{
	return tree_of(builder->call->tree, object->real)->path;
}

/* Whether this library's own search path can be made to go before the library path. */
static bool can_go_first(const struct builder *builder, const struct object *finder)
{
	/* musl always starts with LD_LIBRARY_PATH. */
	if (!finder || builder->call->process->loader->libc != LIBC_GLIBC ||
	    table_get(&builder->changes->to_runpath, path_of(builder, finder)))
		return false;
	/* An RPATH is inherited, so the $ORIGIN that counts may be that of an earlier library. */
	for (const struct object *at = finder; at; at = at->requester)
		if (table_get(&builder->lost_origins, path_of(builder, at)))
			return false;
	return true;
}

static int meet_by_path(struct builder *builder, const struct requirement *requirement,
			struct error *err)
{
	const struct requirement *first = table_get(&builder->first_by_name, requirement->name);
	if (first && first->file != requirement->file && requirement->at_start)
		return fail(err, cure("rename one of them and relink"),
			    "%s and %s are both required at start-up under the name %s",
			    first->file->origin->place->text,
			    requirement->file->origin->place->text, requirement->name);
	if (first)
		return 0;
	table_put(&builder->first_by_name, requirement->name, requirement);
	if (what_path_gives(builder, requirement->name) != requirement->file)
		add_link(builder, requirement->name, requirement->file);
	return 0;
}

/* Each new link can take a finder's $ORIGIN away, so this goes on until no link is added. */
static int meet_without_finders(struct builder *builder, struct error *err)
{
	size_t link_count;
	do {
		link_count = builder->path->links.count;
		vector_each (requirement, &builder->requirements)
			if (!can_go_first(builder, requirement->finder) &&
			    meet_by_path(builder, requirement, err) < 0)
				return -1;
	} while (builder->path->links.count > link_count);
	return 0;
}

static void meet_with_finder(struct builder *builder, const struct requirement *requirement)
{
	const struct tree_node *file = requirement->file,
			       *given = what_path_gives(builder, requirement->name);
	/* A name that was loaded at start is never searched for again. */
	const struct requirement *first = table_get(&builder->first_by_name, requirement->name);
	if (given == file || (first && first->at_start))
		return;
	/* glibc keeps every folder of an RPATH that it has used in one list, which gets slow. */
	if (!given && requirement->finder->elf->runpath && !has_own_search_path(builder, file) &&
	    !looks_for_neighbours(builder, file))
		add_link(builder, requirement->name, file);
	else
		table_add(&builder->changes->to_rpath, path_of(builder, requirement->finder));
}

static void serve_plugin_folders(struct builder *builder)
{
	cleanup(table_free) struct table served = { 0 };
	vector_each (item, &builder->call->plugins->plugin_folders) {
		bool is_searched = !item->finder || imports(builder, item->finder->real, "dlopen");
		if (!is_searched || table_get(&builder->folders_on_path, item->folder))
			continue;
		if (item->finder && can_go_first(builder, item->finder)) {
			table_add(&builder->changes->to_rpath, path_of(builder, item->finder));
			continue;
		}
		if (!table_add(&served, item->folder))
			continue;
		vector_each (plugin, item->plugins)
			if (!what_path_gives(builder, (*plugin)->name))
				add_link(builder, (*plugin)->name,
					 tree_of(builder->call->tree, source_real(*plugin)));
	}
}

/* What -L chose must also beat a packed namesake that a library's own path would find first. */
static void demote_rivals(struct builder *builder, const struct lookup *lookup)
{
	const struct tree *tree = builder->call->tree;
	const struct tree_node *wanted = tree_of(tree, lookup->object->real);
	for (const struct object *at = lookup->requester; at; at = at->requester) {
		cleanup_vector search_folder_list folders = { 0 };
		if (at->elf->rpath || at == lookup->requester)
			search_own_folders(builder->call->process, at, &folders);
		vector_each (folder, &folders) {
			cleanup_free char *candidate =
				path_join(tree_folder_of(tree, folder->path), lookup->name);
			const struct tree_node *rival = tree_behind(tree, candidate);
			if (rival && rival != wanted)
				table_add(&builder->changes->to_runpath, path_of(builder, at));
		}
	}
}

int library_path_make(const struct library_path_call *call, struct library_path *path,
		      struct search_changes *changes, struct error *err)
{
	struct builder builder = {
		.call = call, .path = path, .changes = changes, .room = call->room
	};
	vector_each (requirement, &call->start->list)
		vector_push(&builder.requirements, *requirement);
	vector_each (requirement, &call->plugins->list)
		vector_push(&builder.requirements, *requirement);
	vector_each (lookup, &call->process->lookups)
		if (lookup->found_by == FOUND_BY_USER)
			demote_rivals(&builder, lookup);

	choose_folders(&builder);
	int result = meet_without_finders(&builder, err);
	if (result == 0) {
		serve_plugin_folders(&builder);
		result = meet_without_finders(&builder, err);
	}
	vector_each (requirement, &builder.requirements)
		if (can_go_first(&builder, requirement->finder))
			meet_with_finder(&builder, requirement);

	free(builder.requirements.items);
	table_free(&builder.folders_on_path);
	table_free(&builder.links_by_name);
	table_free(&builder.lost_origins);
	table_free(&builder.first_by_name);
	return result;
}

void library_path_free(struct library_path *path)
{
	free(path->folders.items);
	free(path->links.items);
}

void search_changes_free(struct search_changes *changes)
{
	table_free(&changes->to_rpath);
	table_free(&changes->to_runpath);
}
