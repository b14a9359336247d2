/* Where a user's copies of a bundle's --writable paths lie. The stub makes them and the redirect
 * library serves them, so nothing here may need a libc. */
#pragma once

#include <stddef.h>

/* In a bundle's folder: the copies, laid out as the tree is. */
#define USER_COPIES_FILES "files"

/* The bundle's folder is `folder`, then `rest`, then the bundle's name. */
struct user_data {
	const char *folder; /* null if the user has no such place */
	const char *rest;
};

/* Takes the values of XDG_DATA_HOME and HOME, which may be null. */
static inline struct user_data user_data_choose(const char *data_home, const char *home)
{
	if (data_home && data_home[0] == '/')
		return (struct user_data){ .folder = data_home, .rest = "/holdall/" };
	if (home && home[0] == '/')
		return (struct user_data){ .folder = home, .rest = "/.local/share/holdall/" };
	return (struct user_data){ .folder = NULL };
}
