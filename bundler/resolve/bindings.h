/* Which symbols the files that a program loads at start fail to get from their own needs. */
#pragma once

#include "bundler/resolve/process.h"

struct unlisted_symbol {
	const char *name;
	const struct object *user;
	const struct object
		*provider; /* a library that the user does not list; null if there is none */
	bool order_matters; /* a constructor could reach the provider before it is ready */
	/* Listing the provider would load it earlier, and some symbol would then bind elsewhere. */
	bool would_rebind;
};
typedef VECTOR(struct unlisted_symbol) unlisted_symbol_list;

/* Gives each symbol that nothing defines, and one symbol for each provider that a library uses
 * without listing it. Providers whose order cannot matter or cannot be changed are left out: the
 * program, the libc, and a library that needs its user. */
void bindings_find_unlisted(const struct process *process, unlisted_symbol_list *unlisted);

/* Whether the file is one of glibc's or musl's own. */
bool is_part_of_libc(const struct object *object);
