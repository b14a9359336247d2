/* The host's libraries that take the place of the bundle's: those that a driver needs in a newer
 * build, and a forward-compatible CUDA driver. What a driver needs from a folder that only one
 * caller's variables lead to is kept with them. The shim puts their folder first. A caller's
 * preload has such a set too. */
#pragma once

#include "runtime/libraries/finder.h"

struct override {
	const char *name;
	const struct library *library;
	bool is_preloaded;
	bool is_last; /* it takes the place of none of the bundle's */
	/* The parts of glibc must stay in step even if the host upgrades them under a running
	 * program. */
	bool is_copied;
};

typedef VECTOR(struct override) override_list;

bool overrides_have(const override_list *overrides, const char *name);
/* Makes sure that `folder` holds this set, and gives the set's name: "" for the empty one, and
 * null, with errno set, on failure. */
char *overrides_build(const char *folder, const override_list *overrides);
/* Makes that set the one of this process and its descendants. */
int overrides_choose(const char *folder, const char *name);
