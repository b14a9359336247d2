/* What a run has used beyond the bundle, by the folders and files that `pack` would have to add. */
#pragma once

#include "bundler/experiment/run.h"
#include "bundler/trace/judge.h"

/* Why --add would not help. */
enum obstacle {
	OBSTACLE_NONE,
	OBSTACLE_SECRET,
	OBSTACLE_DRIVER,
	OBSTACLE_NOT_A_FILE, /* a socket, or a folder such as /usr/lib */
	OBSTACLE_WRITTEN,
	OBSTACLE_ADDED, /* it is added already, and the program does not get the bundle's copy */
};

/* How likely it is that the result depends on it. */
enum need_rank {
	RANK_PROVIDED, /* it would come with another need, or the bundle seems to have it */
	RANK_OTHER,
	RANK_PART, /* the run has read, loaded or run a part of the program there */
};

struct missing_need {
	const struct source_path *path; /* what to add */
	source_path_list files; /* the real paths of what the run used there */
	const struct installed_package *package; /* may be null */
	enum need_rank rank;
	bool is_users;
	enum obstacle obstacle;
};
typedef VECTOR(struct missing_need *) need_list;

/* `added` holds the keys of the paths that earlier rounds have added. The needs live in `pool`. */
void needs_list(struct run *hidden, struct run *visible, const struct table *added,
		struct pool *pool, need_list *needs);
