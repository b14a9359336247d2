/* With a lock file of the first format, takes what it lists and no rule asks for any longer. */
#include "bundler/gather/gatherers/gatherers.h"

#include "common/system/host_paths.h"

static int run(void *state, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	bool *is_done = state;
	if (*is_done || !so_far->locked_paths)
		return 0;
	*is_done = true;

	cleanup_vector string_list paths = { 0 };
	table_list(so_far->locked_paths, &paths);
	const struct file_reason *reason =
		wants_reason(wants, REASON_OTHER, NULL, "listed in the lock file");
	vector_each (path, &paths) {
		const struct source_path *place = source_place(source_at(so_far->source, *path));
		if (!source_status(place) || gathering_find(so_far, place))
			continue;
		/* A lock file may come from anywhere, and must not pull in the user's files. */
		if (packages_owner(so_far->packages, place) ||
		    host_path_is(place->text, HOST_SOFTWARE))
			vector_push(&wants->files,
				    (struct want){ .path = place,
						   .reason = reason,
						   .need = NEED_OPTIONAL,
						   .reach = REACH_ALWAYS,
						   .is_alone = source_is_folder(place) });
	}
	return 0;
}

const struct gatherer locked_gatherer = { .state_size = sizeof(bool), .run = run };
