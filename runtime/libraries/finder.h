/* Finds libraries on the host, as its own loader would and wherever drivers are kept. */
#pragma once

#include "common/base/files.h"
#include "common/elf/dynamic.h"
#include "common/elf/ld_cache.h"
#include "runtime/state/stamp.h"

/* It lives as long as its finder. */
struct library {
	const char *path;
	bool is_callers; /* in LD_LIBRARY_PATH, where the bundle's loader sees it without a link */
	bool depends_on_caller; /* only the caller's variables led to it */
	struct mapping file;
	struct dynamic dynamic;
};

struct finder {
	uint32_t machine;
	struct stamp *stamp; /* told of each place that is searched; may be null */
	struct mapping cache_file;
	struct ld_cache cache;
	string_list callers_folders, system_folders;
	VECTOR(struct library *) opened;
	struct pool pool;
};

void finder_init(struct finder *finder, uint32_t machine, struct stamp *stamp);
void finder_free(struct finder *finder);
/* Tells the stamp, if there is one. */
void finder_watch(const struct finder *finder, const char *path);
/* Null unless it is a library for the finder's machine, and no link stub. */
struct library *finder_open(struct finder *finder, const char *path);
/* By name, for `requester` if there is one. Null if the host has none. */
const struct library *finder_find(struct finder *finder, const char *name,
				  const struct library *requester);
/* Appends the name of each library within reach that `is_wanted`. */
void finder_list_names(struct finder *finder, bool (*is_wanted)(const char *name),
		       string_list *names);

/* Whether `user` needs a symbol version of `name` that `library` does not define. */
bool library_lacks_version(const struct library *library, const char *name,
			   const struct library *user);
bool library_is_same_build(const struct library *a, const struct library *b);
