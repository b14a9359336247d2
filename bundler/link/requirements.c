#include "bundler/link/requirements.h"

#include "bundler/elf/dynamic_section.h"
#include "bundler/resolve/search.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <stdlib.h>

const char *tree_folder_of(const struct tree *tree, const struct source_path *folder)
{
	const struct source_path *real = source_real(folder);
	return real ? gathering_tree_path(tree->gathering, real) : "";
}

/* A --map can part a library from the folders that its $ORIGIN path leads to. */
static bool keeps_its_way(const struct tree *tree, const struct object *object,
			  const struct source_path *folder)
{
	const struct source_path *from = source_real(object->path->folder),
				 *to = source_real(folder);
	cleanup_free char *in_source = path_relative(from->text, to->text);
	cleanup_free char *in_tree =
		path_relative(tree_folder_of(tree, from), tree_folder_of(tree, to));
	return text_equal(in_source, in_tree);
}

static void add_lookup(const struct tree *tree, const struct lookup *lookup, bool at_start,
		       struct requirements *requirements)
{
	if (lookup_is_plugin_path(lookup))
		return;
	struct requirement requirement = {
		/* A need that is a path gets repaired to its last part. */
		.name = path_name(lookup->name),
		.file = tree_of(tree, lookup->object->real),
		.folder = tree_folder_of(tree, lookup->path->folder),
		.at_start = at_start,
	};
	if (!at_start && lookup->found_by == FOUND_BY_ORIGIN && lookup->requester &&
	    keeps_its_way(tree, lookup->requester, lookup->path->folder))
		requirement.finder = lookup->requester;
	/* A need such as $ORIGIN/libx.so takes no search. */
	if (!requirement.finder || !after_origin(lookup->name))
		vector_push(&requirements->list, requirement);
}

static void add_added_needs(const struct tree *tree, const struct process *process,
			    const added_need_list *added_needs, struct requirements *requirements)
{
	vector_each (need, added_needs)
		if (process_find_file(process, need->user->real))
			vector_push(&requirements->list,
				    (struct requirement){
					    .name = need->name,
					    .file = tree_of(tree, need->provider->real),
					    .folder = tree_folder_of(tree,
								     need->provider->path->folder),
				    });
}

void requirements_of_start(const struct tree *tree, const struct process *process,
			   const added_need_list *added_needs, struct requirements *requirements)
{
	vector_each (lookup, &process->lookups)
		if (lookup->at_start)
			add_lookup(tree, lookup, true, requirements);
	add_added_needs(tree, process, added_needs, requirements);
}

static void list_plugins_by_folder(const struct tree *tree, const struct process *process,
				   struct pool *pool, struct table *by_folder)
{
	vector_each (lookup, &process->lookups) {
		if (!lookup_is_plugin_path(lookup))
			continue;
		const char *folder = tree_folder_of(tree, lookup->path->folder);
		source_path_list *plugins = table_get(by_folder, folder);
		if (!plugins) {
			plugins = pool_new(pool, source_path_list);
			pool_adopt(pool, plugins);
			table_put(by_folder, folder, plugins);
		}
		vector_push(plugins, lookup->path);
	}
}

static void add_plugin_folder(const struct tree *tree, const struct table *plugins_by_folder,
			      const struct source_path *folder, const struct object *finder,
			      struct requirements *requirements)
{
	const char *in_tree = tree_folder_of(tree, folder);
	const source_path_list *plugins = table_get(plugins_by_folder, in_tree);
	if (!plugins)
		return;
	if (finder && !keeps_its_way(tree, finder, folder))
		finder = NULL;
	vector_push(
		&requirements->plugin_folders,
		(struct plugin_folder){ .folder = in_tree, .finder = finder, .plugins = plugins });
}

/* A library of an added folder is also found by name where the source's loader would find it. */
static void add_plugin_folders(const struct tree *tree, const struct process *process,
			       struct requirements *requirements)
{
	cleanup(table_free) struct table by_folder = { 0 };
	list_plugins_by_folder(tree, process, &requirements->pool, &by_folder);
	vector_each (folder, &tree->gathering->added_folders)
		add_plugin_folder(tree, &by_folder, *folder, NULL, requirements);
	vector_each (object, &process->objects) {
		cleanup_vector search_folder_list own = { 0 };
		search_own_folders(process, *object, &own);
		vector_each (folder, &own)
			add_plugin_folder(tree, &by_folder, folder->path,
					  folder->found_by == FOUND_BY_ORIGIN ? *object : NULL,
					  requirements);
	}
	cleanup_vector search_folder_list common = { 0 };
	search_common_folders(process, &common);
	vector_each (folder, &common)
		add_plugin_folder(tree, &by_folder, folder->path, NULL, requirements);
}

void requirements_of_plugins(const struct tree *tree, const struct process *plugin_host,
			     const added_need_list *added_needs, struct requirements *requirements)
{
	/* In another program, a plug-in also needs what this one has from its start. */
	vector_each (lookup, &plugin_host->lookups)
		add_lookup(tree, lookup, false, requirements);
	add_added_needs(tree, plugin_host, added_needs, requirements);
	add_plugin_folders(tree, plugin_host, requirements);
}

void requirements_free(struct requirements *requirements)
{
	free(requirements->list.items);
	free(requirements->plugin_folders.items);
	pool_free(&requirements->pool);
}
