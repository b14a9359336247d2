#include "bundler/plan/library_path.h"

#include "bundler/elf/dynamic_section.h"
#include "bundler/resolve/search.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

/* A bare name, and the file that it has to lead to. */
struct wish {
	const char *name;
	const char *folder; /* in the tree */
	const struct node *file;
	struct node *requester; /* if its own RUNPATH can find the file without help */
	bool at_start;
};
typedef VECTOR(struct wish) wish_list;

struct making {
	struct plan *plan;
	struct library_path *path;
	wish_list wishes;
	size_t room;
};

static const char *tree_folder(struct plan *plan, const char *folder)
{
	const char *real = source_real_path(&plan->source, folder);
	return real ? placement_map(&plan->contents.placement, real) : "/";
}

static void add_wishes(struct making *making, const struct process *process, bool is_own)
{
	struct plan *plan = making->plan;
	vector_each (lookup, &process->lookups) {
		/* A plug-in is opened by its path; a library's path-valued need becomes a name. */
		if (strchr(lookup->name, '/') && !lookup->requester)
			continue;
		cleanup_free char *folder = path_folder(lookup->path);
		struct wish wish = { path_name(lookup->name), tree_folder(plan, folder),
				     contents_of(&plan->contents, lookup->object->real),
				     .at_start = is_own && lookup->at_start };
		if (lookup->found_by == FOUND_BY_ORIGIN && lookup->requester && !wish.at_start)
			wish.requester = contents_of(&plan->contents, lookup->requester->real);
		if (!after_origin(lookup->name) || !wish.requester)
			vector_push(&making->wishes, wish);
	}
}

static void add_folder(struct making *making, const char *folder)
{
	size_t size = strlen(folder) + 1;
	if (size <= making->room && !strpbrk(folder, ":;$\n") &&
	    string_list_add_once(&making->path->folders, folder))
		making->room -= size;
}

/* The loader tries the folders in turn for each name, so the one with most hits goes first. */
static void add_busiest_folder(struct making *making)
{
	const char *busiest = NULL;
	size_t most = 0;
	vector_each (wish, &making->wishes) {
		if (!wish->at_start)
			break;
		size_t hits = 0;
		for (const struct wish *other = wish;
		     other <= vector_last(&making->wishes) && other->at_start; other++)
			hits += text_equal(other->folder, wish->folder);
		if (hits > most) {
			most = hits;
			busiest = wish->folder;
		}
	}
	if (busiest)
		add_folder(making, busiest);
}

/* An added library is also found by name where the source's loader would have found it. */
static void add_searched_folders(struct making *making, const struct process *process)
{
	struct plan *plan = making->plan;
	cleanup_vector string_list searched = { 0 };
	vector_each (folder, &plan->added_folders)
		vector_push(&searched, *folder);
	vector_each (object, &process->objects)
		search_own_folders(process, *object, &searched);
	search_common_folders(process, &searched);

	cleanup(table_free) struct table with_plugins = { 0 };
	cleanup(pool_free) struct pool pool = { 0 };
	vector_each (lookup, &process->lookups)
		if (strchr(lookup->name, '/') && !lookup->requester)
			table_put(&with_plugins,
				  tree_folder(plan, pool_keep(&pool, path_folder(lookup->path))),
				  plan);
	vector_each (folder, &searched) {
		const char *in_tree =
			source_real_path(&plan->source, *folder) ? tree_folder(plan, *folder) : "";
		if (table_get(&with_plugins, in_tree))
			add_folder(making, in_tree);
	}
}

static const struct node *what_is_found(const struct making *making, const char *name)
{
	vector_each (link, &making->path->links)
		if (text_equal(link->name, name))
			return link->file;
	vector_each (folder, &making->path->folders) {
		cleanup_free char *candidate = path_join(*folder, name);
		const struct node *node = contents_behind(&making->plan->contents, candidate);
		if (node)
			return node;
	}
	return NULL;
}

static int grant_wishes(struct making *making, struct error *err)
{
	cleanup(table_free) struct table granted = { 0 };
	vector_each (wish, &making->wishes) {
		const struct wish *earlier = table_get(&granted, wish->name);
		bool is_found = what_is_found(making, wish->name) == wish->file;
		if (earlier && !is_found && wish->at_start)
			return fail(err, cure("rename one and link again"),
				    "%s and %s are both needed at start under the name %s",
				    earlier->file->origin, wish->file->origin, wish->name);
		if (wish->requester)
			continue;
		if (!earlier && !is_found)
			vector_push(&making->path->links,
				    (struct library_link){ wish->name, wish->file });
		if (!earlier)
			table_put(&granted, wish->name, wish);
	}
	vector_each (wish, &making->wishes) {
		const struct wish *earlier = table_get(&granted, wish->name);
		const struct node *found =
			wish->requester ? what_is_found(making, wish->name) : NULL;
		if (found && found != wish->file && !(earlier && earlier->at_start))
			wish->requester->new_search_tag = DT_RPATH;
	}
	return 0;
}

/* What -L chose must also beat a packed namesake that an RPATH would find first. */
static void demote_rivals(struct plan *plan, const struct process *process,
			  const struct lookup *lookup)
{
	const struct node *wanted = contents_of(&plan->contents, lookup->object->real);
	for (const struct object *at = lookup->requester; at; at = at->requester) {
		cleanup_vector string_list folders = { 0 };
		if (at->elf->rpath)
			search_own_folders(process, at, &folders);
		vector_each (folder, &folders) {
			cleanup_free char *candidate =
				path_join(tree_folder(plan, *folder), lookup->name);
			const struct node *rival = contents_behind(&plan->contents, candidate);
			if (rival && rival != wanted)
				contents_of(&plan->contents, at->real)->new_search_tag = DT_RUNPATH;
		}
	}
}

int library_path_make(struct plan *plan, const struct process *process, size_t room,
		      struct library_path *path, struct error *err)
{
	struct making making = { plan, path, .room = room };
	add_wishes(&making, process, true);
	/* Any program with the same loader may open the plug-ins too. */
	const struct process *host = plan_plugin_host(plan, process->program->elf);
	bool shares =
		host != process && text_equal(host->interpreter->real, process->interpreter->real);
	if (shares)
		add_wishes(&making, host, false);

	add_busiest_folder(&making);
	vector_each (wish, &making.wishes)
		if (!wish->requester)
			add_folder(&making, wish->folder);
	add_searched_folders(&making, shares ? host : process);
	/* These would be found without it, but then the caller's LD_LIBRARY_PATH would come first.
	 */
	vector_each (wish, &making.wishes)
		add_folder(&making, wish->folder);

	vector_each (lookup, &process->lookups)
		if (lookup->found_by == FOUND_BY_USER)
			demote_rivals(plan, process, lookup);
	int result = grant_wishes(&making, err);
	free(making.wishes.items);
	return result;
}

void library_path_free(struct library_path *path)
{
	free(path->folders.items);
	free(path->links.items);
}
