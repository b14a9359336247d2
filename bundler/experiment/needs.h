/* What a run has used beyond the bundle, by the folders and files that `pack` would have to add. */
#pragma once

#include "bundler/experiment/run.h"
#include "bundler/trace/judge.h"

/* Why --add would not help. */
enum obstacle {
	OBSTACLE_NONE,
	OBSTACLE_SECRET,
	OBSTACLE_NOT_A_FILE, /* a socket, or a folder such as /usr/lib */
	OBSTACLE_WRITTEN,
	OBSTACLE_ADDED, /* it is added already, and the program does not get the bundle's copy */
};

struct need {
	const struct source_path *path; /* what to add */
	source_path_list files; /* the real paths of what the run used there */
	const struct installed_package *package; /* may be null */
	/* The run has read, loaded or run something there that is part of the program. Anything
	 * else counts only if the result depends on it. */
	bool is_part;
	bool is_users;
	enum obstacle obstacle;
};
typedef VECTOR(struct need *) need_list;

/* `added` holds the keys of the paths that earlier rounds have added. The needs live in `pool`. */
void needs_list(struct run *hidden, struct run *visible, const struct table *added,
		struct pool *pool, need_list *needs);
