/* Where the cache lies. Its layout is in docs/cache.md. */
#pragma once

#include "common/base/error.h"

#include <sys/types.h>

#define CACHE_LAYOUT "v2"
/* Earlier stubs use this. Its trees are listed and removed, but never run from. */
#define CACHE_OLD_LAYOUT "v1"
#define CACHE_TREES "trees"
#define CACHE_WORK "work"
#define CACHE_STORE "files"
#define CACHE_HOSTS "hosts"
#define CACHE_ALIASES "aliases"
#define CACHE_RESCUED "rescued"

enum place_result {
	PLACE_DONE,
	PLACE_UNFIT, /* the error says why; another place may do */
	PLACE_FAILED, /* no other place would do better */
};

struct place {
	const char *path; /* the real path of a layout folder, such as /home/me/.cache/holdall/v2 */
	bool needs_cleaner_lock;
};

typedef enum place_result place_user(void *context, const struct place *place, struct error *err);

/* Tries the places in order, creating them as needed, until `use` is done with one. `for_others`
 * puts those first that other users can reach. */
int cache_use_first_place(bool for_others, place_user *use, void *context, struct error *err);
/* Lists the layout folders that exist and are safe to use, of either layout. */
int cache_existing_places(struct pool *pool, string_list *places, struct error *err);
/* The same for the cache that has the layout folder `place`. */
void place_list_layouts(const char *place, struct pool *pool, string_list *places);

/* For the folders on the way to a tree. Others may pass through root's, but not list them. */
mode_t place_folder_mode(void);
/* Whether it lies under a folder like /tmp, from which cleaners take old files. */
bool place_is_temporary(const char *place);
/* Whether a program from that layout folder inherits the lock below. */
bool place_needs_cleaner_lock(const char *place);
/* Returns -1 if the place needs no such lock. */
int place_lock_against_cleaners(const struct place *place);

/* A path in the cache that leads to `folder`, whose own path a loader would misread. */
char *cache_alias(const char *folder, struct error *err);
