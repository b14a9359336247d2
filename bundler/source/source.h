/* The file system that a bundle is made from. Everything above this interface names files by
 * absolute paths in the source, and never knows where they really lie. */
#pragma once

#include "bundler/base/table.h"
#include "common/base/memory.h"

#include <sys/stat.h>

/* Where a source with a root shows the host's files, for the paths that mean those. */
#define SOURCE_HOST "/.host"

/* All zeros is the host. */
struct source {
	const char *root; /* on the host; it is the caller's */
	bool hides_host; /* for a root that is being written: SOURCE_HOST is a name like any other
			  */
	struct table real_folders;
	struct pool pool;
};

void source_free(struct source *source);

/* The host path at which to open a real path, or to lstat one whose folder is real. */
NEVER_NULL char *source_host_path(const struct source *source, const char *path);
int source_lstat(const struct source *source, const char *path, struct stat *status);
/* The caller's to free; null with errno set on failure. */
char *source_read_link(const struct source *source, const char *path);

/* Follows every link. The result lives as long as the source; null with errno set on failure. */
const char *source_real_path(struct source *source, const char *path);
/* The same, and appends to `passed` what else the path depends on: each link that it follows
 * and each folder that it leaves by "..". */
const char *source_walk(struct source *source, const char *path, string_list *passed);
/* Follows the links in all but the last part, which need not exist. */
const char *source_real_place(struct source *source, const char *path);

/* The source's path for one that a user gave; null with errno set on failure. */
const char *source_user_path(struct source *source, const char *path);
/* The source's path for an absolute one on the host. */
NEVER_NULL const char *source_host_place(struct source *source, const char *path);
/* A source path as its owner would write it. */
const char *source_plain_path(const char *path);
/* Looks for a program as a shell would; null if there is none. */
const char *source_find_program(struct source *source, const char *name);

/* Turns each source path in a message into its plain form. */
void source_tidy_text(char *text);

/* A root that lacks one of these has it as a link into /usr, as its installer would have made
 * it. The list ends with a null. */
extern const char *const source_merged_folders[];
