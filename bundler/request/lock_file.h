/* A lock file: the SHA-256 of each input, by its path in the bundle, as sha256sum prints them.
 * Lines that start with "#:" say which packages the inputs are from; see docs/demo.md. */
#pragma once

#include "common/base/error.h"

struct locked_input {
	const char *path; /* with unprintable bytes as \xNN */
	const char *sha256; /* in hex, in either case */
	const char *package, *version; /* null for a file of no package */
};
typedef VECTOR(struct locked_input) locked_input_list;

/* A .deb of a distribution's archive. */
struct fetched_package {
	const char *name, *version, *architecture;
	const char *sha256; /* in hex */
	uint64_t size;
	const char *place; /* what follows the mirror in its URL */
	const char *address; /* its URL; null if it is known only from a lock file */
};
typedef VECTOR(struct fetched_package) fetched_package_list;

/* Whether its texts are fit for a lock file, a URL and the name of a file. */
bool fetched_package_is_sound(const struct fetched_package *package);

/* All zeros is a file that does not exist yet. */
struct lock_file {
	bool exists;
	bool is_first_format; /* from before files were taken by package */
	const char *release; /* such as "debian:bookworm/i386"; null if nothing was fetched */
	fetched_package_list fetched;
	locked_input_list inputs;
	char *text; /* that the rest points into */
};

/* Free it even after a failure. */
int lock_file_read(const char *path, struct lock_file *lock, struct error *err);
/* Takes over `text`. `path` is only for messages. */
int lock_file_parse(const char *path, char *text, struct lock_file *lock, struct error *err);
void lock_file_free(struct lock_file *lock);
/* The inputs of no package must come first, and those of each package together. */
int lock_file_write(const char *path, const struct lock_file *lock, struct error *err);
