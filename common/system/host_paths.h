/* The one table of paths that belong to a host and not to a program. */
#pragma once

#include "common/base/memory.h"

/* A path can be of several kinds. */
enum host_path_kind {
	/* The host's version wins, even if a bundle has one. */
	HOST_SETTING = 1 << 0,
	/* What else differs from host to host; a trace leaves it out. */
	HOST_STATE = 1 << 1,
	/* One file with all trusted certificates, in the order in which to look for it. */
	HOST_CERTIFICATE_STORE = 1 << 2,
	/* What name lookups and TLS read. */
	HOST_NETWORK_FILE = 1 << 3,
	HOST_DEVICE = 1 << 4,
	HOST_HARMLESS_DEVICE = 1 << 5,
	HOST_GPU_DEVICE = 1 << 6,
	/* What GPU drivers read, beyond their libraries and manifests. */
	HOST_GPU_FILE = 1 << 7,
	/* What comes with a driver, and so is never packed. */
	HOST_DRIVER_DATA = 1 << 8,
	HOST_SECRET = 1 << 9,
	/* Where installed software lies. */
	HOST_SOFTWARE = 1 << 10,
	/* Where users keep their files. */
	HOST_USER_FOLDER = 1 << 11,
	/* Where programs make folders of their own. */
	HOST_WRITABLE_FOLDER = 1 << 12,
	/* A program that runs against another root still sees the host's. */
	HOST_SHARED_FOLDER = 1 << 13,
	/* What all of a desktop's programs share. A bundle's copy only fills the host's gaps. */
	HOST_DESKTOP_DATA = 1 << 14,
	/* A program that acts on the host or opens the user's own tools, so a copy would be wrong.
	 */
	HOST_PROGRAM = 1 << 15,
	/* What a JIT compiler has made, and makes again where it is missing. */
	HOST_COMPILER_CACHE = 1 << 16,
	HOST_SOUND_DEVICE = 1 << 17,
	/* The settings by which a program finds the host's sound card or sound server. */
	HOST_SOUND_FILE = 1 << 18,
};

/* Whether the absolute path, or a folder above it, is of one of these kinds. */
bool host_path_is(const char *path, unsigned kinds);
/* Appends the table's entries of one of these kinds. Some are shell patterns. */
void host_paths_list(unsigned kinds, string_list *paths);
