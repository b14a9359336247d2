/* Which packages may hold a library, by their names. Only their files can tell for sure. */
#pragma once

#include "bundler/fetch/index.h"

enum name_likeness {
	LIKENESS_NONE,
	LIKENESS_FAMILY = 10, /* each further part of the soname that it has adds one */
	LIKENESS_EXACT = 100, /* it is named after the soname, as Debian's policy asks */
};

int guess_likeness(const char *soname, const struct listed_package *package);
/* Appends the likeliest few, best first, of those that have at least this likeness. */
void guess_packages(const struct package_index *index, const char *soname, int least,
		    string_list *names);
