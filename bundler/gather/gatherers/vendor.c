/* Software of no package has its files in a prefix of its own: for PREFIX/bin/app, in PREFIX/lib,
 * PREFIX/libexec and PREFIX/share. They are also served where the program was built to look. */
#include "bundler/gather/gatherers/gatherers.h"

#include "bundler/gather/unasked.h"
#include "bundler/packages/layout.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_FOLDER = 1 << 30 };

static const char *const usual_folders[] = { "lib", "lib32", "lib64", "libexec", "share", NULL };

struct state {
	bool has_read_commands;
	source_path_list prefixes;
	size_t next_mention;
	struct table other_names;
};

/* A place where all kinds of things lie, the user's own among them. */
static bool is_shared(const struct gathering *so_far, const struct source_path *prefix)
{
	static const char *const names[] = { ".local",	  ".cargo",    "Desktop",
					     "Documents", "Downloads", NULL };
	const char *home = getenv("HOME");
	if (home && home[0] == '/' && source_real(source_at_hand(so_far->source, home)) == prefix)
		return true;
	return path_depth(prefix->text) <= 1 || text_equal(prefix->folder->text, "/home") ||
	       text_equal(prefix->text, "/var/tmp") || layout_is_common_folder(prefix->text) ||
	       path_matches_any(prefix->name, names);
}

/* Packages or rules say what to take from those. */
static bool is_environment(const struct source_path *prefix, const struct source_path *program)
{
	return source_real(source_join(prefix, "conda-meta")) ||
	       source_real(source_join(prefix, "pyvenv.cfg")) ||
	       text_after(program->name, "python");
}

static bool is_unused(const struct source_path *prefix, const struct source_path *place)
{
	const char *path = source_under(place, prefix);
	enum file_use use = layout_use(path);
	if (use == USE_TO_BUILD && !strstr(place->name, ".so"))
		return path_depth(path) <= 2 || !text_ends_with(path, ".a");
	return use == USE_BY_OTHERS || text_equal(place->name, "src.zip");
}

static void take_folder(const struct gathering *so_far, const struct source_path *prefix,
			const struct source_path *folder, const struct source_path *program,
			struct wants *wants)
{
	cleanup_vector source_path_list all = { 0 }, places = { 0 };
	unasked_list(so_far, folder, &all);
	uint64_t size = 0;
	vector_each (place, &all)
		if (!is_unused(prefix, *place)) {
			vector_push(&places, *place);
			size += source_status(*place)->size;
		}
	if (size > LARGEST_FOLDER) {
		vector_push(&wants->facts.omissions, (struct omission){ .kind = OMITTED_PATH,
									.path = folder,
									.holder = program });
		return;
	}

	struct unasked unasked = { .so_far = so_far,
				   .wants = wants,
				   .reason = wants_reason(wants, REASON_OTHER, program,
							  "installed with %s",
							  gathering_tree_path(so_far, program)) };
	unasked_take(&unasked, folder);
	vector_each (place, &places) {
		bool is_code =
			(source_status(*place)->mode & 0111) || strstr((*place)->name, ".so");
		unasked.role = is_code ? ROLE_HELPER : ROLE_NONE;
		unasked_take(&unasked, *place);
	}
}

/* Null if the program has none. Under /opt a program may lie right among its files. */
static const struct source_path *prefix_of(const struct gathering *so_far,
					   const struct source_path *program)
{
	const struct source_path *prefix = program->folder;
	if (text_equal(prefix->name, "bin") || text_equal(prefix->name, "sbin"))
		prefix = prefix->folder;
	else if (!path_under(prefix->text, "/opt"))
		return NULL;
	if (packages_owner(so_far->packages, program) || is_shared(so_far, prefix) ||
	    is_environment(prefix, program))
		return NULL;
	return prefix;
}

static void read_commands(struct state *state, const struct gathering *so_far, struct wants *wants)
{
	vector_each (command, &so_far->facts.commands) {
		const struct source_path *prefix = prefix_of(so_far, source_real(command->path));
		if (prefix && table_add(&state->other_names, prefix->key)) {
			vector_push(&state->prefixes, prefix);
			vector_push(&wants->facts.own_folders, prefix);
		}
	}
	/* `pack FOLDER` adds a folder whose prefix may lie one level down. */
	vector_each (folder, &so_far->added_folders) {
		const struct source_path *usr = source_join(*folder, "usr");
		if (source_under(source_real(so_far->facts.commands.items[0].path), *folder) &&
		    (*folder)->folder)
			vector_push(&state->prefixes, source_is_folder(usr) ? usr : *folder);
	}
}

static void take_prefix(const struct gathering *so_far, const struct source_path *program,
			struct wants *wants)
{
	const struct source_path *prefix = prefix_of(so_far, program);
	if (prefix == program->folder) {
		take_folder(so_far, prefix, prefix, program, wants);
		return;
	}
	for (const char *const *name = usual_folders; prefix && *name; name++) {
		const struct source_path *folder = source_join(prefix, *name);
		const struct unasked unasked = { .so_far = so_far,
						 .wants = wants,
						 .reason =
							 gathering_find(so_far, program)->reason };
		if (source_link_text(folder))
			unasked_take_way(&unasked, folder);
		else if (source_is_folder(folder) && unasked_may_take(so_far, folder))
			take_folder(so_far, prefix, folder, program, wants);
	}
}

static void serve_as(struct state *state, const struct source_path *path, const char *name,
		     struct wants *wants)
{
	if (text_equal(path->text, name) || !source_real(path))
		return;
	name = pool_copy(wants->pool, name);
	bool is_hosts = host_path_is(name, HOST_STATE | HOST_SETTING | HOST_DESKTOP_DATA);
	if (table_add(&state->other_names, name))
		vector_push(&wants->facts.directives,
			    (struct directive){ .kind = DIRECTIVE_SERVE_AS,
						.path = path,
						.text = name,
						.reach = is_hosts ? REACH_IF_HOST_LACKS :
								    REACH_ALWAYS });
}

/* A program that was built for /usr/local holds, say, /usr/local/share/app/icon.png. Then
 * PREFIX/share/app is served as /usr/local/share/app. `rest` points to "/share/app/icon.png". */
static void serve_where_sought(struct state *state, const struct source_path *prefix,
			       const char *held, const char *rest, struct wants *wants)
{
	const char *end = rest;
	cleanup_free char *name = NULL;
	do {
		end += 1 + strcspn(end + 1, "/");
		free(name);
		name = xstrndup(held, (size_t)(end - held));
	} while (*end && layout_is_common_folder(name));

	const struct source_path *path = source_join(prefix, name + (rest - held) + 1);
	if (!layout_is_common_folder(name)) {
		serve_as(state, path, name, wants);
		return;
	}
	/* It adds the rest of the path at run time. */
	cleanup_vector source_path_list children = { 0 };
	if (!text_after(rest, "/lib") || text_after(rest, "/libexec"))
		source_list(path, &children);
	vector_each (child, &children) {
		cleanup_free char *other = path_join(name, (*child)->name);
		if (!layout_is_common_folder(other) && layout_use(other) != USE_BY_OTHERS)
			serve_as(state, *child, other, wants);
	}
}

static void note_held_path(struct state *state, const struct source_path *prefix,
			   const struct mention *mention, struct wants *wants)
{
	cleanup_free char *held = path_normal(mention->text);
	if (path_under(held, prefix->text))
		return;
	for (const char *slash = held; slash; slash = strchr(slash + 1, '/'))
		if (slash != held &&
		    (path_matches_any(slash + 1, usual_folders) || path_under(slash, "/bin"))) {
			serve_where_sought(state, prefix, held, slash, wants);
			return;
		}
	/* It holds only the prefix that it was built for, which is not where it lies now. */
	bool has_its_name = text_after(prefix->name, path_name(held)) ||
			    text_equal(mention->holder.place->name, path_name(held));
	if (has_its_name && path_depth(held) > 1 && !mention->path &&
	    !host_path_is(held, HOST_STATE | HOST_DEVICE))
		serve_as(state, prefix, held, wants);
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	if (!gathering_is_thorough(so_far))
		return 0;
	/* Links are judged by the prefixes, so those have to be known first. */
	if (!state->has_read_commands) {
		state->has_read_commands = true;
		read_commands(state, so_far, wants);
		if (wants->facts.own_folders.count)
			return 0;
	}
	vector_each (command, &so_far->facts.commands) {
		const struct source_path *program = source_real(command->path);
		if (table_add(&state->other_names, program->key))
			take_prefix(so_far, program, wants);
	}

	for (; state->next_mention < so_far->facts.mentions.count; state->next_mention++) {
		const struct mention *mention = &so_far->facts.mentions.items[state->next_mention];
		vector_each (prefix, &state->prefixes)
			if (mention->kind == MENTION_PATH && mention->holder_kind != HOLDER_LINK &&
			    source_under(mention->holder.place, *prefix))
				note_held_path(state, *prefix, mention, wants);
	}
	return 0;
}

static void release(void *memory)
{
	struct state *state = memory;
	free(state->prefixes.items);
	table_free(&state->other_names);
}

const struct gatherer vendor_gatherer = { .state_size = sizeof(struct state),
					  .release = release,
					  .run = run };
