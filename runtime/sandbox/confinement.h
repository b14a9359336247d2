/* How the program is confined: its view of the host, and the back end that enforces it. */
#pragma once

#include "runtime/sandbox/view.h"

/* The first Landlock ABI that has each feature. */
enum { LANDLOCK_WITH_REFER = 2, LANDLOCK_WITH_TRUNCATE = 3, LANDLOCK_WITH_SCOPES = 6 };

struct confinement {
	const struct view *view;
	bool has_namespaces;
	int landlock_abi; /* 0 for none; Landlock is also used on top of namespaces */
	/* The program's private $HOME and $TMPDIR, empty at first. */
	const char *home;
	const char *temporary;
};
