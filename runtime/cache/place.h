/* Where the cache lies. Its layout is in docs/cache.md. */
#pragma once

#include "common/base/error.h"

#define CACHE_LAYOUT "v1"
#define CACHE_TREES "trees"
#define CACHE_WORK "work"
#define CACHE_STORE "files"
#define CACHE_HOSTS "hosts"
#define CACHE_ALIASES "aliases"

enum place_result {
	PLACE_DONE,
	PLACE_UNFIT, /* the error says why; another place may do */
	PLACE_FAILED, /* no other place would do better */
};

/* `place` is the real path of a layout folder, such as /home/me/.cache/holdall/v1. */
typedef enum place_result place_user(void *context, const char *place, struct error *err);

/* Tries the places in order, creating them as needed, until `use` is done with one. */
int cache_use_first_place(place_user *use, void *context, struct error *err);
/* Lists the places that exist and are safe to use. */
int cache_existing_places(struct pool *pool, string_list *places, struct error *err);

/* A path in the cache that leads to `folder`, whose own path a loader would misread. */
char *cache_alias(const char *folder, struct error *err);
