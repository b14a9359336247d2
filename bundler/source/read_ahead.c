/* Learns on all cores what later stages would ask of each file in turn. Whatever fails here is
 * asked again then, and reported. */
#include "bundler/source/node.h"

#include "common/base/parallel.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

enum { NODES_PER_TASK = 64, MOST_THREADS = 16 };

/* It changes only that node. */
static void look_ahead(struct source_node *node)
{
	uint32_t generation = node->source->generation;
	if (node->status_generation != generation) {
		node->location = node_of(node->path.folder)->location;
		cleanup_free char *relative = node_relative_path(node);
		struct stat status;
		if (fstatat(node->location->fd, relative, &status, AT_SYMLINK_NOFOLLOW) < 0 ||
		    S_ISLNK(status.st_mode))
			return;
		node->status = source_status_of(&status);
		node->link_text = NULL;
		node->status_errno = 0;
		node->status_generation = generation;
	}
	if (!node->status_errno)
		source_head(&node->path);
}

static int run_task(void *context, void *unused, size_t task, struct error *err)
{
	const source_path_list *paths = context;
	size_t end = MIN((task + 1) * NODES_PER_TASK, paths->count);
	for (size_t i = task * NODES_PER_TASK; i < end; i++)
		look_ahead(node_of(paths->items[i]));
	return 0;
}

static void list_if_folder(const struct source_path *place, source_path_list *children)
{
	const struct source_status *status = source_status(place);
	if (!status || !S_ISDIR(status->mode))
		return;
	struct source_node *node = node_of(place);
	source_path_list *listing = pool_new(&node->source->pool, source_path_list);
	pool_adopt(&node->source->pool, listing);
	if (source_list(place, listing) < 0)
		return;
	node->listing = listing;
	node->listing_generation = node->source->generation;
	vector_each (child, listing)
		vector_push(children, *child);
}

void source_read_ahead(const struct source_path *place)
{
	cleanup_vector source_path_list level = { 0 }, next = { 0 };
	vector_push(&level, source_place(place));
	while (level.count) {
		vector_each (path, &level)
			list_if_folder(*path, &next);
		const struct parallel_job job = { .task_count = howmany(next.count, NODES_PER_TASK),
						  .thread_limit = MOST_THREADS,
						  .context = &next,
						  .run = run_task };
		struct error never;
		parallel_run(&job, &never);
		const source_path_list done = level;
		level = next;
		next = done;
		next.count = 0;
	}
}
