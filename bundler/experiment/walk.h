/* Resolves a path as the kernel will for a traced thread. */
#pragma once

#include "bundler/base/table.h"
#include "common/base/files.h"

struct walk {
	/* What to put before a path to see it as the thread does: "" unless the thread has a mount
	 * namespace of its own. */
	char root[32];
	/* With no links in it. From a part that is missing on, it is the text that was given. */
	char *real;
	bool exists, folder_exists;
	struct stat status; /* if it exists */
	bool took_alias;
	/* What else the path depends on: each link, and each folder that it leaves by "..". */
	string_list passed;
	struct pool pool;
};

/* `aliases` maps real paths to those that stand in for them, and may be null. `thread` is 0 for
 * this process. */
void walk_path(struct walk *walk, pid_t thread, const char *path, bool follows_link,
	       const struct table *aliases);
void walk_free(struct walk *walk);
/* Whether what the thread finds at a real path is also what this process finds there. */
bool walk_sees_hosts(const struct walk *walk, const char *real);
