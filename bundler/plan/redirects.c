#include "bundler/plan/redirects.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/launch.h"
#include "common/system/host_paths.h"
#include "common/system/machines.h"
#include "runtime/redirect/table.h"

#include <stdlib.h>
#include <string.h>

#define format(redirects, ...) pool_format(&(redirects)->contents->pool, __VA_ARGS__)

struct redirect {
	const char *key;
	string_list candidates;
	bool is_soft; /* another wish for the same key replaces it */
};

void redirects_free(struct redirects *redirects)
{
	table_free(&redirects->entries);
	vector_each (item, &redirects->alternatives)
		free(item->host_paths.items);
	free(redirects->alternatives.items);
}

static struct redirect *put(struct redirects *redirects, const char *key, const char *on_host,
			    const char *in_tree)
{
	struct redirect *entry = table_get(&redirects->entries, key);
	if (entry && (on_host || !entry->is_soft))
		return entry;
	struct pool *pool = &redirects->contents->pool;
	entry = pool_new(pool, struct redirect);
	*entry = (struct redirect){ pool_copy(pool, key), .is_soft = on_host };
	pool_adopt(pool, &entry->candidates);
	if (on_host)
		vector_push(&entry->candidates, pool_copy(pool, on_host));
	if (in_tree)
		vector_push(&entry->candidates,
			    pool_format(pool, "%c%s", REDIRECT_IN_TREE, in_tree));
	table_put(&redirects->entries, entry->key, entry);
	return entry;
}

static void put_one_name(struct redirects *redirects, const char *name, const char *target,
			 bool is_folder, enum reach reach)
{
	const char *on_host =
		reach != REACH_ALWAYS || host_path_is(name, HOST_SETTING) ? name : NULL;
	put(redirects, name, on_host, target);
	if (is_folder)
		put(redirects, format(redirects, "%s/", name), on_host, target);
	if (reach == REACH_TO_RUN)
		put(redirects, format(redirects, "%c%s", REDIRECT_TO_RUN, name), NULL, target);
}

/* Where /usr is merged, programs say /bin and /usr/bin alike. */
static void put_path(struct redirects *redirects, const char *name, const char *target,
		     bool is_folder, enum reach reach)
{
	if (text_equal(name, "/"))
		return;
	redirects->is_needed = true;
	put_one_name(redirects, name, target, is_folder, reach);
	const char *twin = path_under(name, "/usr");
	if (!twin || !*twin)
		return;
	cleanup_free char *top = xstrndup(twin, 1 + strcspn(twin + 1, "/"));
	const char *real = source_real_path(redirects->contents->source, top);
	if (real && text_after(real, "/usr") && text_equal(real + strlen("/usr"), top))
		put_one_name(redirects, twin, target, is_folder, reach);
}

void redirects_add(struct redirects *redirects, const char *path, enum reach reach)
{
	struct contents *contents = redirects->contents;
	cleanup_vector string_list passed = { 0 };
	const char *real =
		reach == REACH_NONE ? NULL : source_walk(contents->source, path, &passed);
	const char *place = real ? source_real_place(contents->source, path) : NULL;
	const struct node *end = place ? contents_of(contents, real) : NULL;
	if (!end)
		return;
	bool is_folder = end->type == ENTRY_FOLDER;
	cleanup_free char *as_given = path_normal(path);
	const char *mapped = placement_map(&contents->placement, place);
	/* A map renames the real path, so the way there means nothing to the program. */
	put_path(redirects, mapped == place ? as_given : mapped, mapped, is_folder, reach);
	vector_push(&passed, real);
	vector_each (item, &passed) {
		const struct node *node = contents_of(contents, *item);
		if (node && contents_behind(contents, node->path) == end)
			put_path(redirects, node->path, node->path, is_folder, reach);
	}
}

void redirects_hide(struct redirects *redirects, const char *path)
{
	if (path[0] == REDIRECT_IN_HOME) {
		put_path(redirects, path, "/" TREE_PRIVATE "/nothing", true, REACH_ALWAYS);
		return;
	}
	const char *mapped = placement_map(&redirects->contents->placement, path);
	put_path(redirects, mapped, mapped, true, REACH_ALWAYS);
}

void redirects_add_alternatives(struct redirects *redirects, const char *path, bool in_tree,
				const string_list *host_paths)
{
	struct alternatives item = { in_tree ? format(redirects, "%c%s", REDIRECT_IN_TREE, path) :
					       path,
				     { 0 } };
	if (!in_tree)
		vector_push(&item.host_paths, path);
	vector_each (host_path, host_paths)
		string_list_add_once(&item.host_paths,
				     pool_copy(&redirects->contents->pool, *host_path));
	vector_push(&redirects->alternatives, item);
	redirects->is_needed = true;
}

void redirects_add_setting(struct redirects *redirects, const char *name, uint32_t machine,
			   const char *tree_path)
{
	put(redirects, format(redirects, "=%s-%s", name, machine_name(machine)), NULL, tree_path);
	redirects->is_needed = true;
}

int redirects_add_name(struct redirects *redirects, const char *name, const struct node *program,
		       struct error *err)
{
	const char *link = format(redirects, "/" REDIRECT_NAMES "/%s", name);
	if (contents_at(redirects->contents, link))
		return 0;
	if (!contents_make_link(redirects->contents, link, program->path, program->why, err))
		return -1;
	/* For shells and others that search PATH by themselves. */
	static const char *const folders[] = { "/usr/local/bin", "/usr/bin", "/bin" };
	for (size_t i = 0; i < COUNT(folders); i++)
		put_one_name(redirects, format(redirects, "%s/%s", folders[i], name), program->path,
			     false, REACH_TO_RUN);
	redirects->is_needed = true;
	return 0;
}

void redirects_offer_shell(struct redirects *redirects, const struct node *shell)
{
	put_one_name(redirects, "/bin/sh", shell->path, false, REACH_TO_RUN);
}

/* The host's files come first, and then any of them that the bundle has. */
static void put_alternatives(struct redirects *redirects, const struct alternatives *item)
{
	struct redirect *entry = put(redirects, item->key, item->host_paths.items[0], NULL);
	entry->candidates.count = 0;
	vector_each (path, &item->host_paths)
		vector_push(&entry->candidates, *path);
	vector_each (path, &item->host_paths)
		if (contents_behind(redirects->contents, *path))
			vector_push(&entry->candidates,
				    format(redirects, "%c%s", REDIRECT_IN_TREE, *path));
	vector_push(&entry->candidates, item->key);
}

typedef VECTOR(const struct redirect *) redirect_list;

static void append_entry(void *list, void *entry)
{
	vector_push((redirect_list *)list, entry);
}

/* A program that walks down to its data needs the folders above it, also in an empty root. Where
 * programs make their own folders, one that only seems to exist would do harm. */
static void put_folders_above(struct redirects *redirects, const char *key)
{
	static const char *const writable[] = {
		"/tmp", "/var", "/home", "/root", "/mnt", "/media"
	};
	for (size_t i = 0; i < COUNT(writable); i++)
		if (path_under(key, writable[i]))
			return;
	cleanup_free char *folder = xstrdup(key);
	for (char *slash; key[0] == '/' && (slash = strrchr(folder, '/')) != folder;) {
		*slash = '\0';
		const char *real = source_real_path(redirects->contents->source, folder);
		const struct node *node = contents_at(redirects->contents, folder) ?:
						  real ? contents_of(redirects->contents, real) :
							 NULL;
		bool is_covered = false;
		for (const char *at = folder; !is_covered && (at = strchr(at + 1, '/'));) {
			cleanup_free char *above = xstrndup(folder, (size_t)(at - folder) + 1);
			is_covered = table_get(&redirects->entries, above);
		}
		if (node && !is_covered)
			put(redirects, folder, folder, node->path);
	}
}

static void add_implied_entries(struct redirects *redirects)
{
	cleanup_vector redirect_list entries = { 0 };
	table_each(&redirects->entries, append_entry, &entries);
	vector_each (entry, &entries) {
		const char *key = (*entry)->key;
		put_folders_above(redirects, key);
		cleanup_vector string_list settings = { 0 };
		host_paths_list(HOST_SETTING, &settings);
		vector_each (setting, &settings)
			if (text_ends_with(key, "/") && text_after(*setting, key))
				put_one_name(redirects, *setting, *setting, true,
					     REACH_IF_HOST_LACKS);
	}
	vector_each (item, &redirects->alternatives)
		put_alternatives(redirects, item);
}

int redirects_finish(struct redirects *redirects, struct error *err)
{
	if (!redirects->is_needed)
		return 0;
	add_implied_entries(redirects);
	cleanup_vector redirect_list entries = { 0 };
	table_each(&redirects->entries, append_entry, &entries);

	size_t head = 4 * (1 + entries.count);
	byte_buffer table = { xmalloc(head), head, head };
	store_number(table.items, entries.count, 4);
	for (size_t i = 0; i < entries.count; i++) {
		const struct redirect *entry = entries.items[i];
		store_number(table.items + 4 * (1 + i), table.count, 4);
		byte_buffer_append(&table, entry->key, strlen(entry->key) + 1);
		vector_each (candidate, &entry->candidates)
			byte_buffer_append(&table, *candidate, strlen(*candidate) + 1);
		byte_buffer_append(&table, "", 1);
	}
	struct contents *contents = redirects->contents;
	pool_keep(&contents->pool, table.items);
	return contents_make_file(contents, "/" REDIRECT_TABLE, table.items, table.count,
				  contents_why_runtime(contents), err) ?
		       0 :
		       -1;
}
