/* Where a user's copies of a bundle's --writable paths lie. The stub makes them and the redirect
 * library serves them, so nothing here may need a libc. */
#pragma once

#include <stddef.h>

/* In a bundle's folder: the copies, laid out as the tree is. */
#define USER_COPIES_FILES "files"

/* Takes the place of XDG_DATA_HOME/holdall. A sandbox has a home of its own, so it gets this. */
#define USER_DATA_VARIABLE "HOLDALL_DATA"

/* The bundle's folder is `folder`, then `rest`, a slash and the bundle's name. */
struct user_data {
	const char *folder; /* null if the user has no such place */
	const char *rest;
};

static inline struct user_data user_data_choose(char *(*get_variable)(const char *name))
{
	const char *own = get_variable(USER_DATA_VARIABLE);
	const char *data_home = get_variable("XDG_DATA_HOME"), *home = get_variable("HOME");
	if (own && own[0] == '/')
		return (struct user_data){ .folder = own, .rest = "" };
	if (data_home && data_home[0] == '/')
		return (struct user_data){ .folder = data_home, .rest = "/holdall" };
	if (home && home[0] == '/')
		return (struct user_data){ .folder = home, .rest = "/.local/share/holdall" };
	return (struct user_data){ .folder = NULL };
}
