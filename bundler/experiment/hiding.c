#include "bundler/experiment/hiding.h"

#include "bundler/experiment/run.h"
#include "bundler/experiment/substitutes.h"
#include "bundler/experiment/walk.h"
#include "bundler/source/host_path.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/elf/file.h"
#include "common/format/layout.h"
#include "common/system/shebang.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

/* One path of one call. */
struct hidden_access {
	struct run *run;
	struct file_call *call;
	struct call_path *path;
	struct walk walk;
	const char *folder; /* of the real path */
};

static void answer(const struct hidden_access *access, int errnum)
{
	access->call->is_answered = true;
	access->call->answer = errnum;
}

static void replace(const struct hidden_access *access, const char *path)
{
	if (access->path->argument == NO_ARGUMENT)
		return;
	free(access->path->replacement);
	access->path->replacement = xstrdup(path);
}

static void remember(struct run *run, struct table *table, const char *path)
{
	if (!table_get(table, path))
		table_add(table, pool_copy(&run->pool, path));
}

/* The stub looks for a cache and for drivers as it would on any machine. */
static bool is_by_stub(const struct run *run, const struct file_call *call)
{
	return text_equal(call->program, run->subject->real_path);
}

/* What is visible */

static bool is_in_view(const struct run *run, const char *real)
{
	return visibility_has(&run->subject->view, real) || table_has_above(&run->created, real) ||
	       table_get(&run->remade_folders, real);
}

/* Whether all that lies under it is visible too. */
static bool is_wholly_in_view(const struct run *run, const char *real)
{
	return table_has_above(&run->subject->view.shown, real) ||
	       table_has_above(&run->created, real);
}

static bool may_create_in(const struct run *run, const char *folder)
{
	return is_wholly_in_view(run, folder) || table_get(&run->subject->view.fresh, folder) ||
	       table_get(&run->remade_folders, folder);
}

static bool is_hidden(const struct hidden_access *access, const char *real)
{
	return !is_in_view(access->run, real) && walk_sees_hosts(&access->walk, real);
}

/* Whether the path depends on anything hidden. `end` is the last part of it that exists. */
static bool way_is_hidden(const struct hidden_access *access, const char *end)
{
	const struct subject *subject = access->run->subject;
	vector_each (passed, &access->walk.passed) {
		/* The stub has linked this file of the host's on purpose. */
		const char *in_tree = path_under(*passed, subject->root);
		if (in_tree ? path_under(in_tree, "/" TREE_HOSTS) :
			      path_under(*passed, subject->cache))
			return false;
		if (is_hidden(access, *passed))
			return true;
	}
	return is_hidden(access, end);
}

/* Notes that the run wants a file beyond the view, and says whether it gets that. */
static bool seek_for(struct run *run, const struct source_path *path, enum action action)
{
	usage_note(&run->sought, path, action);
	if (!run->sight.granted)
		return run->sight.sees_host;
	const struct source_path *real = source_real(path);
	return real && table_get(run->sight.granted, real->key);
}

static bool seek(const struct hidden_access *access, const struct source_path *path)
{
	return seek_for(access->run, path, access->path->action);
}

static const struct source_path *on_host(const struct run *run, const char *path)
{
	return source_at_hand(run->subject->setup->origin->source, path);
}

/* Returns false if the origin has nothing to offer. */
static bool seek_substitute(const struct hidden_access *access,
			    const struct source_path *substitute)
{
	if (!substitute || action_changes(access->path->action))
		return false;
	if (seek(access, substitute) && !access->run->subject->bundle.launch.is_sandboxed) {
		cleanup_free char *host_path = source_host_path(substitute);
		if (host_path)
			replace(access, host_path);
	}
	return true;
}

/* Changes */

static void record_change(const struct hidden_access *access, const char *real)
{
	struct run *run = access->run;
	enum action action = access->path->action;
	bool is_moved = access->call->path_count == 2 &&
			(action == ACTION_REMOVE || access->call->exchanges);
	if (!action_changes(action) || path_under(real, run->subject->cache) ||
	    path_is_hardware(real))
		return;
	access->path->real = xstrdup(real);
	if (action == ACTION_SET_STATUS) {
		journal_save_status(&run->journal, real);
	} else if (!is_moved && journal_save(&run->journal, real, &run->failure) < 0) {
		run->has_failed = true;
		answer(access, EROFS);
	}
}

static void create(const struct hidden_access *access, const char *real)
{
	remember(access->run, &access->run->created, real);
	record_change(access, real);
}

/* The name is free in an empty root, but here a hidden file has it. */
static void create_over_hidden(const struct hidden_access *access)
{
	struct run *run = access->run;
	const char *real = pool_copy(&run->pool, access->walk.real);
	enum action action = access->path->action;
	if (action == ACTION_MAKE_FOLDER && S_ISDIR(access->walk.status.st_mode)) {
		table_add(&run->remade_folders, real);
		answer(access, 0);
	} else if (action == ACTION_APPEND || access->path->argument == NO_ARGUMENT) {
		create(access, real);
	} else {
		cleanup_free char *name = path_join(access->folder, ".holdall-test");
		const char *alias = pool_keep(&run->pool, unique_name(name));
		table_put(&run->aliases, real, alias);
		table_put(&run->names_of_aliases, alias, real);
		replace(access, alias);
		create(access, alias);
	}
}

/* Programs */

/* What the kernel opens by itself to run this file; null if nothing. */
static char *read_interpreter(const char *path, bool *is_script)
{
	cleanup(mapping_close) struct mapping file = { 0 };
	if (mapping_open(path, &file) < 0 || file.size < 2)
		return NULL;
	*is_script = memcmp(file.data, "#!", 2) == 0;
	if (*is_script) {
		cleanup_free char *line =
			xstrndup((const char *)file.data,
				 file.size < SHEBANG_SIZE ? file.size : SHEBANG_SIZE);
		const char *start = line + 2 + strspn(line + 2, " \t");
		return xstrndup(start, strcspn(start, " \t\n"));
	}
	struct elf_file elf = elf_file_parse((struct cursor){ .at = file.data, .left = file.size });
	Elf64_Phdr segment;
	if (!elf_find_segment(&elf, PT_INTERP, &segment, NULL))
		return NULL;
	const char *interpreter = elf_string(elf_segment_bytes(&elf, &segment), 0);
	return interpreter ? xstrdup(interpreter) : NULL;
}

static void decide(struct run *run, struct file_call *call, struct call_path *path, int depth);

static void decide_on_interpreter(const struct hidden_access *access, int depth)
{
	cleanup_free char *seen = xformat("%s%s", access->walk.root, access->walk.real);
	bool is_script = false;
	cleanup_free char *interpreter = read_interpreter(seen, &is_script);
	if (!interpreter || interpreter[0] != '/' || depth == MAX_SCRIPT_DEPTH)
		return;
	/* The loader of a host's program comes with that program. */
	if (!is_script && access->run->sight.sees_host &&
	    !is_in_view(access->run, access->walk.real))
		return;
	struct call_path path = { .text = interpreter,
				  .action = ACTION_RUN,
				  .follows_link = true,
				  .argument = NO_ARGUMENT };
	decide(access->run, access->call, &path, depth + 1);
}

/* Paths */

static void decide_on_missing(const struct hidden_access *access)
{
	struct run *run = access->run;
	const struct walk *walk = &access->walk;
	if (!action_may_create(access->path->action) || !walk->folder_exists) {
		struct stat status;
		bool is_covered = *walk->root && lstat(walk->real, &status) == 0;
		if (is_covered && !path_is_hardware(walk->real)) {
			seek(access, on_host(run, walk->real));
			run->was_kept_from_host = true;
		} else {
			seek_substitute(access, substitute_for_missing(run->subject, walk->real));
		}
		return;
	}
	if (!walk_sees_hosts(walk, access->folder))
		return;
	bool is_hidden_folder = way_is_hidden(access, access->folder);
	bool is_allowed = may_create_in(run, access->folder) || is_in_view(run, walk->real);
	if ((is_allowed && !is_hidden_folder) || seek(access, on_host(run, access->folder)))
		create(access, walk->real);
	else
		answer(access, is_hidden_folder ? ENOENT : EROFS);
}

/* Returns true if the run may have it. */
static bool decide_on_hidden(const struct hidden_access *access)
{
	struct run *run = access->run;
	const char *real = access->walk.real;
	if (path_is_hardware(real)) {
		if (!run->sought_hardware)
			run->sought_hardware = pool_copy(&run->pool, real);
		answer(access, ENOENT);
		return false;
	}
	/* For a bundle that was made from another root, that root's file is the right one. */
	if (seek_substitute(access, substitute_for_missing(run->subject, access->path->text))) {
		if (!access->path->replacement)
			answer(access, ENOENT);
		return false;
	}
	if (seek(access, on_host(run, access->path->text)))
		return true;
	if (!action_may_create(access->path->action) || way_is_hidden(access, access->folder))
		answer(access, ENOENT);
	else if (may_create_in(run, access->folder))
		create_over_hidden(access);
	else
		answer(access, EROFS);
	return false;
}

/* Returns true if the run may have it. */
static bool decide_on_visible(const struct hidden_access *access)
{
	struct run *run = access->run;
	const char *real = access->walk.real;
	enum action action = access->path->action;
	const char *in_tree = path_under(real, run->subject->root);
	if (in_tree && *in_tree)
		remember(run, &run->used_in_tree, in_tree + 1);
	if (in_tree && action == ACTION_READ && S_ISDIR(access->walk.status.st_mode))
		seek_substitute(access, substitute_for_folder(run->subject, real));
	if (action != ACTION_LOOK && table_get(&run->subject->view.display, real))
		run->used_display = true;

	/* A link or a folder that is only on the way to something is as if on a read-only disk. */
	bool is_read_only = !run->sight.sees_host && !may_create_in(run, real) &&
			    !may_create_in(run, access->folder) && !path_is_hardware(real) &&
			    walk_sees_hosts(&access->walk, real);
	bool fails_anyway = action == ACTION_CREATE || action == ACTION_MAKE_FOLDER;
	if (action_changes(action) && is_read_only && !fails_anyway) {
		seek(access, on_host(run, real));
		answer(access, EROFS);
		return false;
	}
	return !fails_anyway;
}

static bool decide_on_existing(const struct hidden_access *access)
{
	if (way_is_hidden(access, access->walk.real))
		return decide_on_hidden(access);
	return decide_on_visible(access);
}

static void decide(struct run *run, struct file_call *call, struct call_path *path, int depth)
{
	struct hidden_access access = { .run = run, .call = call, .path = path };
	struct walk *walk = &access.walk;
	walk_path(walk, call->thread, path->text, path->follows_link, &run->aliases);
	access.folder = pool_keep(&walk->pool, path_folder(walk->real));
	if (walk->took_alias)
		replace(&access, walk->real);

	if (is_by_stub(run, call)) {
		if (path->action == ACTION_RUN)
			subject_note_start(run->subject, walk->real);
		else if (!walk->exists && walk->folder_exists &&
			 walk_sees_hosts(walk, access.folder))
			remember(run, &run->created, walk->real);
	} else if (!walk->exists) {
		decide_on_missing(&access);
	} else if (decide_on_existing(&access)) {
		if (walk_sees_hosts(walk, walk->real))
			record_change(&access, walk->real);
		if (path->action == ACTION_RUN)
			decide_on_interpreter(&access, depth);
	}
	walk_free(walk);
}

/* The run has opened it, so it is too late to hide it. */
static void note_descriptor(struct run *run, struct file_call *call, struct call_path *path)
{
	const struct visibility *view = &run->subject->view;
	if (path->action == ACTION_CONNECT) {
		run->used_display |= table_get(&view->display, path->text) != NULL;
	} else if (path->action == ACTION_SET_STATUS) {
		record_change(&(struct hidden_access){ .run = run, .call = call, .path = path },
			      path->text);
	} else if (path->action != ACTION_LOOK && run->sight.sees_host &&
		   !is_in_view(run, path->text)) {
		usage_note(&run->sought, on_host(run, path->text), path->action);
	}
}

void hiding_before(void *context, struct file_call *call)
{
	struct run *run = context;
	for (size_t i = 0; i < call->path_count && !call->is_answered; i++) {
		struct call_path *path = &call->paths[i];
		if (is_by_stub(run, call) && !action_may_create(path->action) &&
		    path->action != ACTION_RUN)
			continue;
		if (path->is_descriptor)
			note_descriptor(run, call, path);
		else
			decide(run, call, path, 0);
	}
}

void hiding_after(void *context, const struct file_call *call, bool succeeded)
{
	struct run *run = context;
	const struct call_path *from = &call->paths[0], *to = &call->paths[1];
	if (!succeeded || call->path_count != 2 || !to->real)
		return;
	remember(run, &run->created, to->real);
	if (from->real)
		journal_note_move(&run->journal, from->real, to->real, call->exchanges);
	else
		journal_note_link(&run->journal, to->real);
}

bool hiding_lists(void *context, const struct file_call *call, const char *name)
{
	struct run *run = context;
	const char *folder = call->paths[0].text;
	if (is_by_stub(run, call) || text_equal(name, ".") || text_equal(name, ".."))
		return true;
	cleanup_free char *path = path_join(folder, name);
	const char *alias = table_get(&run->aliases, path);
	struct stat status;
	if (alias || table_get(&run->names_of_aliases, path))
		return alias && lstat(alias, &status) == 0;
	if (is_in_view(run, path) || (run->sight.sees_host && !is_in_view(run, folder)))
		return true;
	cleanup(walk_free) struct walk walk;
	walk_path(&walk, call->thread, "/", false, NULL);
	if (!walk_sees_hosts(&walk, path))
		return true;
	if (path_is_hardware(path))
		return false;

	bool is_fresh = table_get(&run->subject->view.fresh, folder) || text_equal(folder, "/");
	run->listed_fresh_folder |= is_fresh;
	if (is_fresh && run->sight.keeps_listings_empty)
		return false;
	return seek_for(run, on_host(run, folder), ACTION_LIST);
}
