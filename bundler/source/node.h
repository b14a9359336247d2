/* What the source remembers of each path. Only for this folder's files. */
#pragma once

#include "bundler/base/table.h"
#include "bundler/source/root.h"
#include "bundler/source/source.h"

/* Where a folder or file, and all under it, really lies. */
struct location {
	int fd;
	const char *path; /* from `fd` */
	size_t top_length; /* how much of a path's text names that folder or file */
};

struct source_node {
	struct source_path path;
	struct source *source;
	struct table children;
	bool is_at_hand;

	/* The rest is known if its generation is the source's. */
	uint32_t status_generation, real_generation, head_generation, listing_generation;
	int status_errno, real_errno;
	struct source_status status;
	const struct location *location;
	const char *link_text;
	struct source_node *real;
	uint8_t head[SOURCE_HEAD_SIZE];
	source_path_list *listing; /* only of a folder that was read ahead */
};

struct source {
	struct root root;
	bool has_implied_links;
	struct location root_location, host_location;
	struct source_node *top, *top_at_hand; /* one node if the source is the host */
	uint32_t generation;
	VECTOR(struct source_node *) folders; /* the nodes that have children */
	struct pool pool;
};

static inline struct source_node *node_of(const struct source_path *path)
{
	return (struct source_node *)path;
}

/* The path from its location's `fd`, for a node whose status is known. */
NEVER_NULL char *node_relative_path(const struct source_node *node);

/* A root that lacks one of these has it as a link into /usr, as its installer would have made it.
 * The list ends with a null. */
extern const char *const merged_folders[];
