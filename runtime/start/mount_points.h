/* Makes mount points that the host lacks. The host is left as it is, but for one empty folder
 * that may stay in its /tmp.
 *
 * The last folder that the host has on the way is covered with a stand-in, which shows the same
 * names and the new ones. The stand-in is read-only, since a file made in it would not last. */
#pragma once

#include "common/base/error.h"

struct mount_point {
	const char *host_folder; /* a real path */
	const char *path; /* under that */
	bool is_folder;
};
typedef VECTOR(struct mount_point) mount_point_list;

/* For a process with a mount namespace of its own. It sorts the list, and may change the root and
 * the working folder. */
int mount_points_make(mount_point_list *points, struct error *err);
