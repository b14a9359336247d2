/* How the program is confined: its view of the host, and the back end that enforces it. */
#pragma once

#include "runtime/sandbox/view.h"

/* The first Landlock ABI that has each feature. */
enum {
	LANDLOCK_WITH_REFER = 2,
	LANDLOCK_WITH_TRUNCATE = 3,
	LANDLOCK_WITH_SCOPES = 6,
	LANDLOCK_WITH_SOCKETS = 9,
};

struct confinement {
	const struct view *view;
	bool has_namespaces;
	int landlock_abi; /* 0 for none; Landlock is also used on top of namespaces */
	bool explains; /* the broker takes a note of what is denied */
	/* The private folders, as init sees them. They are empty at first, and go at the end. */
	const char *home;
	const char *temporary; /* the program's /tmp */
	const char *shared_memory; /* its /dev/shm */
	/* Without namespaces: a folder that only init writes and the program reads; see listings.h.
	 */
	const char *listings;
};
