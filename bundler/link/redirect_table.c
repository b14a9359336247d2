#include "bundler/link/redirect_table.h"

#include "bundler/link/argv0.h"
#include "bundler/link/mounts.h"
#include "bundler/link/redirect_alternatives.h"
#include "bundler/link/redirect_entries.h"
#include "bundler/link/redirect_library.h"
#include "bundler/link/redirect_translations.h"
#include "bundler/link/writable_paths.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"

#include <string.h>

#define NOTHING "/" TREE_PRIVATE "/nothing"

struct redirects {
	struct tree *tree;
	struct redirect_entries entries;
	unsigned jobs;
	const struct tree_node *utf8_locale;
};

/* A path that is to be served from the tree. */
struct served {
	const char *name;
	const char *target; /* in the tree */
	bool is_folder;
	enum reach reach;
};

static bool prefers_host(const struct redirect *entry)
{
	return entry->candidates.count && entry->candidates.items[0][0] != REDIRECT_IN_TREE;
}

/* The first entry for a key stays, unless only the later one beats the host's copy. */
static void put(struct redirects *redirects, enum redirect_kind kind, struct served served,
		bool host_wins, unsigned flags)
{
	struct redirect_entries *entries = &redirects->entries;
	struct redirect *entry = redirect_get(entries, kind, served.name);
	if (entry->candidates.count && (host_wins || !prefers_host(entry)))
		return;
	entry->flags = flags;
	entry->candidates.count = 0;
	if (host_wins)
		redirect_add_candidate(entries, entry, served.name);
	redirect_add_tree_candidate(entries, entry, served.target);
	redirects->jobs |= JOB_PATHS;
}

static void put_one_name(struct redirects *redirects, struct served served)
{
	bool is_setting = host_path_is(served.name, HOST_SETTING);
	unsigned flags = served.is_folder ? REDIRECT_COVERS : 0;
	/* Fonts for a host without any must not join those of a host with some. */
	bool is_last_resort = is_setting && served.reach == REACH_IF_HOST_LACKS;
	if (!is_last_resort && tree_at(redirects->tree, served.target))
		flags |= REDIRECT_LISTED;
	put(redirects, KEY_PATH, served, is_setting || served.reach != REACH_ALWAYS, flags);
	if (served.reach == REACH_TO_RUN)
		put(redirects, KEY_TO_RUN, served, false, 0);
}

static void put_path(struct redirects *redirects, struct served served)
{
	if (text_equal(served.name, "/"))
		return;
	put_one_name(redirects, served);

	/* Where /usr is merged, programs say /bin and /usr/bin alike. */
	served.name = path_under(served.name, "/usr");
	if (!served.name || !*served.name)
		return;
	cleanup_free char *top = xstrndup(served.name, 1 + strcspn(served.name + 1, "/"));
	const struct source *source = redirects->tree->gathering->source;
	if (source_real(source_at(source, top)) == source_join(source_at(source, "/usr"), top + 1))
		put_one_name(redirects, served);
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
	struct served served = { .is_folder = end->type == ENTRY_FOLDER, .reach = reach };

	/* A map renames the real path, so the way there means nothing to the program. */
	const struct source_path *place = source_place(path);
	cleanup_free char *as_given = path_normal(path->text);
	served.target = gathering_tree_path(tree->gathering, place);
	served.name = text_equal(served.target, place->text) ? as_given : served.target;
	put_path(redirects, served);

	vector_push(&way, real);
	vector_each (item, &way) {
		const struct tree_node *node = tree_of(tree, *item);
		if (!node || tree_behind(tree, node->path) != end)
			continue;
		served.name = served.target = node->path;
		put_path(redirects, served);
	}
}

static void serve_as(struct redirects *redirects, const struct directive *directive)
{
	const struct tree_node *node = tree_of(redirects->tree, source_real(directive->path));
	if (node)
		put_path(redirects, (struct served){ .name = directive->text,
						     .target = node->path,
						     .is_folder = node->type == ENTRY_FOLDER,
						     .reach = directive->reach });
}

static void hide(struct redirects *redirects, const struct directive *directive)
{
	struct served served = { .is_folder = true, .reach = REACH_ALWAYS };
	if (directive->path) {
		served.name = gathering_tree_path(redirects->tree->gathering, directive->path);
		served.target = served.name;
		put_path(redirects, served);
	} else {
		served.name = directive->text + strlen("~");
		served.target = NOTHING;
		put(redirects, KEY_IN_HOME, served, false, REDIRECT_COVERS);
	}
}

static void put_setting(struct redirects *redirects, const struct directive *directive)
{
	const struct tree_node *folder = tree_of(redirects->tree, directive->path);
	if (directive->path && !folder)
		return;
	cleanup_free char *name =
		xformat("%s-%s", directive->text, machine_name(directive->machine));
	struct redirect *entry = redirect_get(&redirects->entries, KEY_SETTING, name);
	if (folder && entry->candidates.count == 0)
		redirect_add_tree_candidate(&redirects->entries, entry, folder->path);

	if (text_after(name, REDIRECT_CHARSETS))
		redirects->jobs |= JOB_CHARSETS;
	if (text_after(name, REDIRECT_NAME_SERVICES))
		redirects->jobs |= JOB_NAME_SERVICES;
	if (text_after(name, REDIRECT_LDCONFIG))
		redirects->jobs |= JOB_PATHS;
	if (text_after(name, REDIRECT_LOCALES)) {
		redirects->jobs |= JOB_LOCALES;
		redirects->utf8_locale = folder;
	}
}

/* Lets the programs in the bundle start this one by a name. */
static int put_program_name(struct redirects *redirects, const char *name,
			    const struct source_path *path, struct error *err)
{
	const struct tree_node *program = tree_of(redirects->tree, source_place(path));
	cleanup_free char *link = path_join("/" REDIRECT_NAMES, name);
	if (!program || tree_at(redirects->tree, link))
		return 0;
	if (!tree_add_link(redirects->tree, link, program->path, program->reason, err))
		return -1;
	/* For shells and others that search PATH by themselves. */
	static const char *const folders[] = { "/usr/local/bin", "/usr/bin", "/bin" };
	for (size_t i = 0; i < COUNT(folders); i++) {
		cleanup_free char *in_folder = path_join(folders[i], name);
		put_one_name(redirects, (struct served){ .name = in_folder,
							 .target = program->path,
							 .reach = REACH_TO_RUN });
	}
	return 0;
}

static int put_directives(struct redirects *redirects, struct error *err)
{
	vector_each (directive, &redirects->tree->gathering->facts.directives) {
		if (directive->kind == DIRECTIVE_SERVE)
			serve(redirects, directive->path, directive->reach);
		else if (directive->kind == DIRECTIVE_SERVE_AS)
			serve_as(redirects, directive);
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
			if (!text_equal(program->name, shells[i]))
				continue;
			const char *target = tree_of(redirects->tree, program)->path;
			put_one_name(redirects, (struct served){ .name = "/bin/sh",
								 .target = target,
								 .reach = REACH_TO_RUN });
		}
}

/* Lets the bundle's programs reach each other. */
static int put_commands(struct redirects *redirects, struct error *err)
{
	const struct facts *facts = &redirects->tree->gathering->facts;
	const struct gathered_command *main = facts->commands.items;
	if (argv0_is_searched_for(redirects->tree, main) &&
	    put_program_name(redirects, main->name, main->path, err) < 0)
		return -1;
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

/* These go first, so that a link which the user named leads to the copy and not into the tree. */
static void put_writable_paths(struct redirects *redirects)
{
	const struct gathering *gathering = redirects->tree->gathering;
	vector_each (given, &gathering->request->writable_paths) {
		struct writable_path path = writable_path_find(redirects->tree, *given);
		struct served served = { .name = path.named->path,
					 .target = path.node->path,
					 .is_folder = path.node->type == ENTRY_FOLDER,
					 .reach = REACH_ALWAYS };
		put_path(redirects, served);

		struct redirect_entries *entries = &redirects->entries;
		struct redirect *setting = redirect_get(entries, KEY_SETTING, REDIRECT_WRITABLE);
		if (setting->candidates.count == 0)
			redirect_add_candidate(entries, setting,
					       gathering->facts.commands.items[0].name);
		cleanup_free char *word =
			xformat("%s%s", served.target, served.is_folder ? "/" : "");
		redirect_add_candidate(entries, setting, word);
	}
}

/* The host's settings win also inside an added folder. */
static void put_settings_inside_folders(struct redirects *redirects)
{
	cleanup_vector string_list settings = { 0 };
	host_paths_list(HOST_SETTING, &settings);
	vector_each (setting, &settings)
		for (const char *slash = *setting; (slash = strchr(slash + 1, '/'));) {
			cleanup_free char *folder = xstrndup(*setting, (size_t)(slash - *setting));
			const struct redirect *above =
				redirect_find(&redirects->entries, KEY_PATH, folder);
			if (above && (above->flags & REDIRECT_COVERS))
				put_one_name(redirects,
					     (struct served){ .name = *setting,
							      .target = *setting,
							      .is_folder = true,
							      .reach = REACH_IF_HOST_LACKS });
		}
}

/* A program that walks down to its data needs the folders above it, also in an empty root. */
static void put_folders_above(struct redirects *redirects, const char *path, unsigned listed)
{
	const struct tree *tree = redirects->tree;
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		cleanup_free char *folder = xstrndup(path, (size_t)(slash - path));
		struct redirect *entry = redirect_find(&redirects->entries, KEY_PATH, folder);
		if (entry && (entry->flags & REDIRECT_COVERS))
			return;
		if (entry) {
			entry->flags |= listed;
			continue;
		}
		const struct tree_node *node = tree_at(tree, folder);
		if (!node)
			node = tree_of(tree,
				       source_real(source_at(tree->gathering->source, folder)));
		if (!node)
			continue;
		unsigned flags = REDIRECT_ABOVE | listed;
		if (host_path_is(folder, HOST_SETTING))
			flags |= REDIRECT_SKIPS_EMPTY;
		put(redirects, KEY_PATH, (struct served){ .name = folder, .target = node->path },
		    true, flags);
	}
}

static void put_all_folders_above(struct redirects *redirects)
{
	cleanup_vector redirect_list entries = { 0 };
	table_list(&redirects->entries.by_key, &entries);
	bool has_any = false;
	vector_each (entry, &entries) {
		/* A hidden folder is served from a place that the tree lacks. */
		if ((*entry)->key[0] != KEY_PATH ||
		    !tree_at(redirects->tree, *vector_last(&(*entry)->candidates) + 1))
			continue;
		put_folders_above(redirects, (*entry)->key + 1, (*entry)->flags & REDIRECT_LISTED);
		has_any = true;
	}
	if (!has_any)
		return;
	struct redirect *root = redirect_get(&redirects->entries, KEY_PATH, "");
	root->flags = REDIRECT_ABOVE | REDIRECT_LISTED;
	redirect_add_candidate(&redirects->entries, root, "/");
	redirect_add_tree_candidate(&redirects->entries, root, "/");
}

static void note_shell_and_time_zones(struct redirects *redirects)
{
	if (!(redirects->jobs & JOB_PATHS))
		return;
	if (redirect_find(&redirects->entries, KEY_TO_RUN, "/bin/sh") ||
	    tree_behind(redirects->tree, "/bin/sh") || tree_behind(redirects->tree, "/usr/bin/sh"))
		redirects->jobs |= JOB_SHELL;
	cleanup_vector tree_node_list nodes = { 0 };
	tree_list_nodes(redirects->tree, &nodes);
	vector_each (node, &nodes)
		if (text_equal(path_name((*node)->path), "zoneinfo"))
			redirects->jobs |= JOB_TIME_ZONES;
}

static int put_entries(struct redirects *redirects, struct error *err)
{
	if (writable_paths_check(redirects->tree, err) < 0)
		return -1;
	put_writable_paths(redirects);
	if (put_directives(redirects, err) < 0 || put_commands(redirects, err) < 0)
		return -1;
	put_settings_inside_folders(redirects);
	put_all_folders_above(redirects);
	int alternatives = redirect_alternatives_add(redirects->tree, &redirects->entries, err);
	if (alternatives < 0)
		return -1;
	if (alternatives > 0)
		redirects->jobs |= JOB_PATHS;
	note_shell_and_time_zones(redirects);
	int catalogues = redirect_translations_add(redirects->tree, &redirects->entries,
						   redirects->utf8_locale, err);
	if (catalogues > 0)
		redirects->jobs |= JOB_CATALOGUES;
	return catalogues < 0 ? -1 : 0;
}

static int add_table(struct redirects *redirects, struct error *err)
{
	if (redirects->jobs == JOB_GUARD_TREE)
		return 0;
	struct tree *tree = redirects->tree;
	byte_buffer table = redirect_entries_encode(&redirects->entries);
	pool_keep(&tree->pool, table.items);
	if (!tree_add_file(tree, "/" REDIRECT_TABLE, table.items, table.count, &runtime_reason,
			   err))
		return -1;
	return 0;
}

int redirect_table_add(struct tree *tree, mount_list *mounts, struct error *err)
{
	struct redirects redirects = { .tree = tree, .jobs = JOB_GUARD_TREE };
	int result = put_entries(&redirects, err);
	if (result == 0 && tree->gathering->request->paths == PATHS_MOUNT)
		mounts_list(tree, &redirects.entries, mounts);
	if (result == 0)
		result = add_table(&redirects, err);
	if (result == 0)
		result = redirect_libraries_add(tree, redirects.jobs, err);
	redirect_entries_free(&redirects.entries);
	return result;
}
