/* PROGRAM may also be a folder or a .jar. This turns such a request into one for a program. */
#pragma once

#include "bundler/gather/placement.h"

/* `plain` refers to `request`'s strings. Free it with request_free, even after a failure. */
int request_make_plain(const struct request *request, const struct source *source,
		       struct request *plain, struct error *err);

/* For this folder's files: one form, which lies at `real`. */
struct form {
	const struct source *source;
	const struct source_path *real;
	const char *given;
	const char *in_tree; /* a template for where it lies at run time */
};

int folder_make_plain(const struct form *form, struct request *plain, struct error *err);
int jar_make_plain(const struct form *form, struct request *plain, struct error *err);
/* The text that names, as a value of the request, a path below the form's. */
NEVER_NULL const char *form_path(const struct form *form, const char *relative, struct pool *pool);
