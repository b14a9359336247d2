/* One attempt at a sandbox: the back end, and what this kernel lets it do. */
#pragma once

#include "runtime/sandbox/view.h"

enum { LANDLOCK_WITH_TRUNCATE = 3, LANDLOCK_WITH_SCOPES = 6 };

struct confinement {
	const struct view *view;
	bool has_namespaces;
	int landlock_abi; /* 0 for none; with namespaces it is a second fence */
	/* Folders of the program's own, empty at first. */
	const char *home, *temporary;
};
