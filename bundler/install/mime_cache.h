/* mime.cache, in version 1.2 of the format of freedesktop.org's shared MIME database. */
#pragma once

#include "bundler/install/xml.h"

/* A <mime-type> element, with the children of all the files that define the type. */
struct mime_type {
	const char *name;
	struct element element;
};
typedef VECTOR(const struct mime_type *) mime_type_list;

/* The types must be sorted by name. */
void mime_cache_encode(const mime_type_list *types, byte_buffer *out);
