/* Reads nsswitch.conf. The redirect library uses it, so it needs nothing but string functions. */
#pragma once

#include <stdbool.h>

struct name_sources {
	bool has_files;
	bool has_foreign; /* a service other than "files" and "dns", which are part of glibc */
};

/* What the file's text says of a database such as "passwd". */
struct name_sources nsswitch_find(const char *text, const char *database);
