/* Software of no package has its files in a prefix of its own: for PREFIX/bin/app, in PREFIX/lib,
 * PREFIX/libexec and PREFIX/share. A folder that is given as the program is taken whole. */
#include "bundler/gather/gatherers/gatherers.h"

#include "bundler/environments/environment.h"
#include "bundler/gather/unasked.h"
#include "bundler/packages/layout.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <string.h>

/* A larger one is likely a toolkit, of which one program needs little. */
enum { LARGEST_FOLDER = 1 << 30 };

enum vendor_step { FIND_PREFIXES, TAKE_FILES, DONE };

/* Other gatherers say what to take from those. */
static bool is_environment(const struct source_path *prefix, const struct source_path *program)
{
	return environment_kind(prefix) != ENVIRONMENT_NONE || text_after(program->name, "python");
}

/* Null if the program has none. Under /opt a program may lie right among its files. */
static const struct source_path *prefix_of(const struct gathering *so_far,
					   const struct source_path *program)
{
	const struct source_path *prefix = program->folder;
	if (layout_is_program_folder(prefix->name))
		prefix = prefix->folder;
	else if (!path_under(prefix->text, "/opt"))
		return NULL;
	if (packages_owner(so_far->packages, program) ||
	    layout_is_shared_prefix(so_far->source, prefix) || is_environment(prefix, program))
		return NULL;
	return prefix;
}

static void find_prefixes(const struct gathering *so_far, source_path_list *prefixes)
{
	const struct source_path *given = gathering_whole_folder(so_far);
	if (given && environment_kind(given) == ENVIRONMENT_NONE)
		vector_push(prefixes, given);
	if (!gathering_is_thorough(so_far))
		return;
	cleanup(table_free) struct table seen = { 0 };
	vector_each (command, &so_far->facts.commands) {
		const struct source_path *prefix = prefix_of(so_far, source_real(command->path));
		if (prefix && !(given && source_under(prefix, given)) &&
		    table_add(&seen, prefix->key))
			vector_push(prefixes, prefix);
	}
}

static bool is_unused(const struct source_path *prefix, const struct source_path *place)
{
	const char *path = source_under(place, prefix);
	enum file_use use = layout_use(path);
	/* A compiler's own static libraries lie deeper than those for its users. */
	if (use == USE_TO_BUILD && !strstr(place->name, ".so"))
		return path_depth(path) <= 2 || !text_ends_with(path, ".a");
	/* Unlike the system's, a vendor's lib/modules and lib/firmware are its program's. */
	return (use == USE_BY_OTHERS && !path_under(path, "/lib")) ||
	       text_equal(place->name, "src.zip");
}

static void take_folder(struct unasked *unasked, const struct source_path *prefix,
			const struct source_path *folder)
{
	const struct gathering *so_far = unasked->so_far;
	bool is_whole = folder == gathering_whole_folder(so_far);
	cleanup_vector source_path_list all = { 0 }, places = { 0 }, private_places = { 0 };
	unasked_list_with_private(so_far, folder, &all, &private_places);
	uint64_t size = 0;
	vector_each (place, &all)
		if (is_whole || !is_unused(prefix, *place)) {
			vector_push(&places, *place);
			size += source_status(*place)->size;
		}
	if (size > LARGEST_FOLDER && !is_whole) {
		unasked_omit(unasked, OMITTED_PATH, folder, unasked->reason->parent);
		return;
	}

	vector_each (place, &private_places)
		unasked_omit(unasked, OMITTED_PRIVATE, *place, NULL);
	unasked_take(unasked, folder);
	vector_each (place, &places) {
		bool is_program =
			(source_status(*place)->mode & 0111) && !strstr((*place)->name, ".so");
		unasked->role = is_program ? ROLE_HELPER : ROLE_NONE;
		unasked_take(unasked, *place);
	}
}

/* Null if none of the commands lies in it. */
static const struct source_path *program_in(const struct gathering *so_far,
					    const struct source_path *prefix)
{
	vector_each (command, &so_far->facts.commands)
		if (source_under(source_real(command->path), prefix))
			return source_real(command->path);
	return NULL;
}

static void take_prefix(const struct gathering *so_far, const struct source_path *prefix,
			struct wants *wants)
{
	const struct source_path *program = program_in(so_far, prefix);
	struct unasked unasked = { .so_far = so_far,
				   .wants = wants,
				   .reason = wants_reason(wants, REASON_OTHER, program,
							  "installed in %s",
							  gathering_tree_path(so_far, prefix)) };
	if (prefix == gathering_whole_folder(so_far) || prefix == program->folder) {
		take_folder(&unasked, prefix, prefix);
		return;
	}
	static const char *const names[] = { "lib", "lib32", "lib64", "libexec", "share" };
	for (size_t i = 0; i < COUNT(names); i++) {
		const struct source_path *folder = source_join(prefix, names[i]);
		if (source_link_text(folder))
			unasked_take_way(&unasked, folder);
		else if (source_is_folder(folder) && unasked_may_take(so_far, folder))
			take_folder(&unasked, prefix, folder);
	}
}

static int run(void *state, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	enum vendor_step *step = state;
	/* Links are judged by the prefixes, so those have to be known first. */
	if (*step == FIND_PREFIXES) {
		find_prefixes(so_far, &wants->facts.vendor_folders);
		*step = TAKE_FILES;
	} else if (*step == TAKE_FILES) {
		vector_each (prefix, &so_far->facts.vendor_folders)
			if (!gathering_is_in_environment(so_far, *prefix))
				take_prefix(so_far, *prefix, wants);
		*step = DONE;
	}
	return 0;
}

const struct gatherer vendor_gatherer = { .state_size = sizeof(enum vendor_step), .run = run };
