/* Works out where a path of the program's leads. The program can change links meanwhile, so no
 * protection rests on the result. broker_target.h has what is safe to act on. */
#pragma once

#include "runtime/sandbox/broker_call.h"

enum place {
	PLACE_HIDDEN,
	PLACE_ON_THE_WAY, /* a folder above something that the program may use */
	PLACE_READABLE,
	PLACE_WRITABLE,
	PLACE_PRIVATE,
	PLACE_PROC, /* its links depend on who asks, so they are not followed */
};

struct lookup {
	char path[PATH_MAX]; /* absolute and without links, as the program would call it */
	char host_path[PATH_MAX]; /* the same, as init calls it */
	enum place place;
	/* It goes through /tmp or /dev/shm, where without namespaces the kernel finds the host's.
	 */
	bool is_redirected;
};

/* False if the path is too long, loops, or starts at something that has no path. */
bool lookup_for_call(const struct broker_call *call, const struct call_path *path,
		     struct lookup *lookup);
/* `path` is as in struct lookup. */
enum place lookup_place(const struct confinement *confinement, const char *path);
