#include "bundler/link/mounts.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <string.h>

static void put(struct tree *tree, struct table *by_place, struct mount mount)
{
	if (table_get(by_place, mount.place))
		return;
	struct mount *kept = pool_new(&tree->pool, struct mount);
	*kept = mount;
	kept->place = pool_copy(&tree->pool, mount.place);
	table_put(by_place, kept->place, kept);
}

/* The mounted folder above that place, or null. */
static const struct mount *find_above(const struct table *by_place, const char *place)
{
	cleanup_free char *folder = xstrdup(place);
	for (char *slash; (slash = strrchr(folder, '/'));) {
		*slash = '\0';
		const struct mount *mount = table_get(by_place, folder);
		if (mount)
			return mount;
	}
	return NULL;
}

/* A packed program runs for anyone. A library would be loaded into the host's programs too, with
 * the wrong libc, so the host's stays. */
static bool is_program_at_own_path(const struct tree *tree, const char *place,
				   const struct tree_node *file)
{
	return tree_at(tree, place) && file->origin &&
	       table_get(&tree->gathering->process_by_program, file->origin->place->key);
}

static void put_entry(struct tree *tree, const struct redirect_entries *entries,
		      const struct redirect *entry, struct table *by_place)
{
	const char *place = entry->key + 1, *last = *vector_last(&entry->candidates);
	if ((entry->flags & (REDIRECT_ABOVE | REDIRECT_SKIPS_EMPTY)) || last[0] != REDIRECT_IN_TREE)
		return;
	const struct tree_node *node = tree_behind(tree, last + 1);
	/* A program's name in /usr/bin is enough for a search, and leaves this folder writable. */
	if (!node || (path_under(place, "/usr/local/bin") && !tree_at(tree, place)))
		return;
	bool beats_host =
		entry->candidates.count == 1 || (redirect_find(entries, KEY_TO_RUN, place) &&
						 is_program_at_own_path(tree, place, node));
	const struct mount *above = find_above(by_place, place + 1);
	if (!above || (above->yields_to_host && beats_host))
		put(tree, by_place,
		    (struct mount){ .place = place + 1,
				    .path = node->path + 1,
				    .yields_to_host = !beats_host });
}

/* In a mounted folder, a link that leaves the folder is followed among the host's files. */
static void put_link_targets(struct tree *tree, struct table *by_place)
{
	cleanup_vector tree_node_list nodes = { 0 };
	tree_list_nodes(tree, &nodes);
	vector_each (link, &nodes) {
		if ((*link)->type != ENTRY_LINK || !find_above(by_place, (*link)->path + 1))
			continue;
		const struct tree_node *end = tree_behind(tree, (*link)->path);
		cleanup_free char *folder = path_folder((*link)->path);
		cleanup_free char *joined = path_join(folder, (*link)->target);
		cleanup_free char *place = path_normal(joined);
		if (end && place[1] && !path_under(folder, place) &&
		    !find_above(by_place, place + 1))
			put(tree, by_place,
			    (struct mount){ .place = place + 1,
					    .path = end->path + 1,
					    .yields_to_host = true });
	}
}

void mounts_list(struct tree *tree, const struct redirect_entries *entries, mount_list *mounts)
{
	cleanup_vector redirect_list all = { 0 };
	table_list(&entries->by_key, &all);
	cleanup(table_free) struct table by_place = { 0 };
	vector_each (entry, &all)
		if ((*entry)->key[0] == KEY_PATH && (*entry)->candidates.count)
			put_entry(tree, entries, *entry, &by_place);
	put_link_targets(tree, &by_place);

	cleanup_vector VECTOR(const struct mount *) sorted = { 0 };
	table_list(&by_place, &sorted);
	vector_each (mount, &sorted)
		vector_push(mounts, **mount);
}
