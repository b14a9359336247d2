#include "bundler/link/redirect_table.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"
#include "runtime/redirect/table.h"

#include <string.h>

struct redirect {
	const char *key;
	string_list candidates;
	bool prefers_host; /* an entry for the same key that does not prefer it replaces this one */
};
typedef VECTOR(struct redirect *) redirect_list;

struct redirects {
	struct tree *tree;
	struct table entries;
	bool is_needed;
	struct pool pool;
};

#define format(redirects, ...) pool_format(&(redirects)->pool, __VA_ARGS__)

/* Either candidate may be null. */
static struct redirect *put(struct redirects *redirects, const char *key, const char *on_host,
			    const char *in_tree)
{
	struct redirect *entry = table_get(&redirects->entries, key);
	if (entry && (on_host || !entry->prefers_host))
		return entry;
	entry = pool_new(&redirects->pool, struct redirect);
	*entry = (struct redirect){ .key = pool_copy(&redirects->pool, key),
				    .prefers_host = on_host != NULL };
	pool_adopt(&redirects->pool, &entry->candidates);
	if (on_host)
		vector_push(&entry->candidates, pool_copy(&redirects->pool, on_host));
	if (in_tree)
		vector_push(&entry->candidates,
			    format(redirects, "%c%s", REDIRECT_IN_TREE, in_tree));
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

static void put_path(struct redirects *redirects, const char *name, const char *target,
		     bool is_folder, enum reach reach)
{
	if (text_equal(name, "/"))
		return;
	redirects->is_needed = true;
	put_one_name(redirects, name, target, is_folder, reach);

	/* Where /usr is merged, programs say /bin and /usr/bin alike. */
	const char *short_name = path_under(name, "/usr");
	if (!short_name || !*short_name)
		return;
	cleanup_free char *top = xstrndup(short_name, 1 + strcspn(short_name + 1, "/"));
	const struct source *source = redirects->tree->gathering->source;
	if (source_real(source_at(source, top)) == source_join(source_at(source, "/usr"), top + 1))
		put_one_name(redirects, short_name, target, is_folder, reach);
}

/* For a source path that is in the tree, and each link on its way. */
static void serve(struct redirects *redirects, const struct source_path *path, enum reach reach)
{
	const struct tree *tree = redirects->tree;
	cleanup_vector source_path_list way = { 0 };
	const struct source_path *real = source_walk(path, &way);
	const struct tree_node *end = tree_of(tree, real);
	if (!end)
		return;
	bool is_folder = end->type == ENTRY_FOLDER;

	/* A map renames the real path, so the way there means nothing to the program. */
	const struct source_path *place = source_place(path);
	const char *in_tree = gathering_tree_path(tree->gathering, place);
	cleanup_free char *as_given = path_normal(path->text);
	put_path(redirects, text_equal(in_tree, place->text) ? as_given : in_tree, in_tree,
		 is_folder, reach);

	vector_push(&way, real);
	vector_each (item, &way) {
		const struct tree_node *node = tree_of(tree, *item);
		if (node && tree_behind(tree, node->path) == end)
			put_path(redirects, node->path, node->path, is_folder, reach);
	}
}

static void hide(struct redirects *redirects, const struct directive *directive)
{
	if (!directive->path) {
		put_path(redirects, directive->text, "/" TREE_PRIVATE "/nothing", true,
			 REACH_ALWAYS);
		return;
	}
	const char *in_tree = gathering_tree_path(redirects->tree->gathering, directive->path);
	put_path(redirects, in_tree, in_tree, true, REACH_ALWAYS);
}

static void put_setting(struct redirects *redirects, const struct directive *directive)
{
	const struct tree_node *folder = tree_of(redirects->tree, directive->path);
	if (directive->path && !folder)
		return;
	put(redirects,
	    format(redirects, "=%s-%s", directive->text, machine_name(directive->machine)), NULL,
	    folder ? folder->path : NULL);
	redirects->is_needed = true;
}

/* Lets the programs in the bundle start this one by a name. */
static int put_program_name(struct redirects *redirects, const char *name,
			    const struct source_path *path, struct error *err)
{
	const struct tree_node *program = tree_of(redirects->tree, source_place(path));
	const char *link = format(redirects, "/" REDIRECT_NAMES "/%s", name);
	if (!program || tree_at(redirects->tree, link))
		return 0;
	if (!tree_add_link(redirects->tree, link, program->path, program->reason, err))
		return -1;
	/* For shells and others that search PATH by themselves. */
	static const char *const folders[] = { "/usr/local/bin", "/usr/bin", "/bin" };
	for (size_t i = 0; i < COUNT(folders); i++)
		put_one_name(redirects, format(redirects, "%s/%s", folders[i], name), program->path,
			     false, REACH_TO_RUN);
	redirects->is_needed = true;
	return 0;
}

static int put_directives(struct redirects *redirects, struct error *err)
{
	vector_each (directive, &redirects->tree->gathering->facts.directives) {
		if (directive->kind == DIRECTIVE_SERVE)
			serve(redirects, directive->path, directive->reach);
		else if (directive->kind == DIRECTIVE_HIDE)
			hide(redirects, directive);
		else if (directive->kind == DIRECTIVE_SETTING)
			put_setting(redirects, directive);
		else if (directive->kind == DIRECTIVE_PROGRAM_NAME &&
			 put_program_name(redirects, directive->text, directive->path, err) < 0)
			return -1;
	}
	return 0;
}

static void offer_a_shell(struct redirects *redirects)
{
	static const char *const shells[] = { "dash", "ash", "bash" };
	for (size_t i = 0; i < COUNT(shells); i++)
		vector_each (process, &redirects->tree->gathering->facts.processes) {
			const struct source_path *program = (*process)->program->real;
			if (text_equal(program->name, shells[i]))
				put_one_name(redirects, "/bin/sh",
					     tree_of(redirects->tree, program)->path, false,
					     REACH_TO_RUN);
		}
}

/* Lets the bundle's programs reach each other. */
static int put_commands(struct redirects *redirects, struct error *err)
{
	const struct facts *facts = &redirects->tree->gathering->facts;
	if (facts->processes.count == 1 && facts->commands.count == 1)
		return 0;
	vector_each (command, &facts->commands) {
		serve(redirects, command->path, REACH_TO_RUN);
		if (facts->commands.count > 1 &&
		    put_program_name(redirects, command->name, command->path, err) < 0)
			return -1;
	}
	offer_a_shell(redirects);
	return 0;
}

/* The host's files come first, then any of them that the bundle has, and last the key itself. */
static void put_alternatives(struct redirects *redirects, const char *key,
			     const string_list *host_paths)
{
	struct redirect *entry = put(redirects, key, host_paths->items[0], NULL);
	entry->candidates.count = 0;
	vector_each (path, host_paths)
		vector_push(&entry->candidates, *path);
	vector_each (path, host_paths)
		if (tree_behind(redirects->tree, *path))
			vector_push(&entry->candidates,
				    format(redirects, "%c%s", REDIRECT_IN_TREE, *path));
	vector_push(&entry->candidates, key);
	redirects->is_needed = true;
}

static void put_certificate_stores(struct redirects *redirects)
{
	cleanup_vector string_list stores = { 0 };
	host_paths_list(HOST_CERTIFICATE_STORE, &stores);
	vector_each (store, &stores) {
		cleanup_vector string_list this_one_first = { 0 };
		vector_push(&this_one_first, *store);
		vector_each (other, &stores)
			string_list_add_once(&this_one_first, *other);
		put_alternatives(redirects, *store, &this_one_first);
	}
}

static void put_host_alternatives(struct redirects *redirects)
{
	vector_each (directive, &redirects->tree->gathering->facts.directives) {
		if (directive->kind == DIRECTIVE_CERTIFICATES && !directive->text)
			put_certificate_stores(redirects);
		const struct tree_node *packed =
			directive->kind == DIRECTIVE_PREFER_HOST ?
				tree_of(redirects->tree, source_place(directive->path)) :
				NULL;
		if (packed && directive->words.count)
			put_alternatives(redirects,
					 format(redirects, "%c%s", REDIRECT_IN_TREE, packed->path),
					 &directive->words);
	}
}

/* A program that walks down to its data needs the folders above it, also in an empty root. Where
 * programs make their own folders, one that only seems to exist would do harm. */
static void put_folders_above(struct redirects *redirects, const char *key)
{
	if (key[0] != '/' || host_path_is(key, HOST_WRITABLE_FOLDER))
		return;
	const struct tree *tree = redirects->tree;
	for (const char *slash = strchr(key + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		cleanup_free char *folder = xstrndup(key, (size_t)(slash - key) + 1);
		if (table_get(&redirects->entries, folder))
			return; /* all under it is served anyway */
		folder[slash - key] = '\0';
		const struct tree_node *node = tree_at(tree, folder);
		if (!node)
			node = tree_of(tree,
				       source_real(source_at(tree->gathering->source, folder)));
		if (node)
			put(redirects, folder, folder, node->path);
	}
}

static void put_implied_entries(struct redirects *redirects)
{
	cleanup_vector redirect_list entries = { 0 };
	table_list(&redirects->entries, &entries);
	cleanup_vector string_list settings = { 0 };
	host_paths_list(HOST_SETTING, &settings);
	vector_each (entry, &entries) {
		const char *key = (*entry)->key;
		put_folders_above(redirects, key);
		/* The host's settings win also inside an added folder. */
		vector_each (setting, &settings)
			if (text_ends_with(key, "/") && text_after(*setting, key))
				put_one_name(redirects, *setting, *setting, true,
					     REACH_IF_HOST_LACKS);
	}
}

static int write_table(struct redirects *redirects, struct error *err)
{
	cleanup_vector redirect_list entries = { 0 };
	table_list(&redirects->entries, &entries);
	size_t head = 4 * (1 + entries.count);
	byte_buffer table = { .items = xmalloc(head), .count = head, .capacity = head };
	store_number(table.items, entries.count, 4);
	for (size_t i = 0; i < entries.count; i++) {
		const struct redirect *entry = entries.items[i];
		store_number(table.items + 4 * (1 + i), table.count, 4);
		byte_buffer_append(&table, entry->key, strlen(entry->key) + 1);
		vector_each (candidate, &entry->candidates)
			byte_buffer_append(&table, *candidate, strlen(*candidate) + 1);
		byte_buffer_append(&table, "", 1);
	}
	struct tree *tree = redirects->tree;
	pool_keep(&tree->pool, table.items);
	return tree_add_file(tree, "/" REDIRECT_TABLE, table.items, table.count, &runtime_reason,
			     err) ?
		       0 :
		       -1;
}

int redirect_table_add(struct tree *tree, struct error *err)
{
	struct redirects redirects = { .tree = tree };
	int result = put_directives(&redirects, err);
	if (result == 0)
		result = put_commands(&redirects, err);
	if (result == 0) {
		put_implied_entries(&redirects);
		put_host_alternatives(&redirects);
		if (redirects.is_needed)
			result = write_table(&redirects, err);
	}
	table_free(&redirects.entries);
	pool_free(&redirects.pool);
	return result;
}
