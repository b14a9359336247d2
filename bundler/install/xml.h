/* An XML file as a tree of elements. GLib parses it. */
#pragma once

#include "bundler/source/source.h"

struct element {
	const char *name;
	string_list attributes; /* a name, its value, the next name and so on */
	const char *text; /* that lies right in it */
	VECTOR(struct element *) children;
};

/* The top element, which lives as long as the pool. A file that cannot be read gets a warning, as
 * it does when it is installed, and gives an element with nothing in it. */
NEVER_NULL const struct element *xml_read(const struct source_path *path, struct pool *pool);
/* Null if it has no such attribute. */
const char *xml_attribute(const struct element *element, const char *name);
/* The first of that name; an element with nothing in it, and an empty name, if there is none. */
NEVER_NULL const struct element *xml_child(const struct element *element, const char *name);
bool xml_is(const struct element *element, const char *name);
