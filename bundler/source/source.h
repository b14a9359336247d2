/* The second stage of packing: the file system that a bundle is made from.
 *
 * That is the host, or the root that --from describes. Beside such a root there are the files at
 * hand: those of the host that the user names by a relative path. Later stages hold a
 * `struct source_path`, ask the source to open or list it, and need not know where it really lies.
 *
 * The source remembers what it has seen, so `const` means that the files stay as they are. Only
 * source_open_real may be called from several threads. Functions that can fail set errno. */
#pragma once

#include "bundler/source/metadata.h"
#include "common/base/error.h"
#include "common/base/files.h"

struct source;

/* An absolute path in a source, which need not exist. There is one of these for each path, so
 * they compare with ==. It lives as long as the source. */
struct source_path {
	const char *text; /* as its owner would write it; it may hold ".." */
	const char *name; /* the last part */
	const char *key; /* for tables: unlike `text`, it tells the files at hand from the root's */
	const struct source_path *folder; /* null for "/" */
};
typedef VECTOR(const struct source_path *) source_path_list;

struct source_status {
	mode_t mode;
	uid_t owner;
	uint64_t size;
	uint64_t modified; /* in nanoseconds */
	dev_t device;
	ino_t inode;
};

struct source_status source_status_of(const struct stat *status);
/* Whether both are of one file. */
bool source_status_is(const struct source_status *status, const struct stat *other);

/* Layers the values of --from in order; with none it is the host. On failure `*culprit` is the
 * value at fault. */
struct source *source_new(const string_list *layers, const struct layer_options *options,
			  const char **culprit, struct error *err);
NEVER_NULL struct source *source_new_host(void);
/* A root with nothing in it, beside the files at hand. */
struct source *source_new_empty(struct error *err);
/* A folder of the host as a source, just as it is. */
struct source *source_of_folder(const char *folder);
void source_free(struct source **source);
bool source_is_host(const struct source *source);
/* Null unless an image is among the layers. */
const struct image_settings *source_image(const struct source *source);
/* The value that the image gives a variable; null if there is none. */
const char *source_image_variable(const struct source *source, const char *name);
/* In the order of the layers. */
const unpacked_package_list *source_unpacked_packages(const struct source *source);
/* Drops what it remembers of the files, after a program has run that may have changed them. */
void source_forget(const struct source *source);

/* Naming. These look at no file. */

NEVER_NULL const struct source_path *source_at(const struct source *source, const char *absolute);
NEVER_NULL const struct source_path *source_at_hand(const struct source *source,
						    const char *absolute);
/* A path as a user gives it: a relative one is at hand. Null if the working directory is gone. */
const struct source_path *source_given(const struct source *source, const char *text);
/* `text` as a link in `folder` means it: an absolute one stays at hand if the folder is. */
NEVER_NULL const struct source_path *source_join(const struct source_path *folder,
						 const char *text);
/* If `path` is `folder` or lies under it, the rest ("" or "/..."); else null. */
const char *source_under(const struct source_path *path, const struct source_path *folder);
bool source_is_at_hand(const struct source_path *path);

/* Resolving. Each takes null for a path that was not found, and then keeps errno. */

/* Follows every link; null if that leads to nothing. */
const struct source_path *source_real(const struct source_path *path);
/* Follows the links in all but the last part, which need not exist. */
const struct source_path *source_place(const struct source_path *path);
/* Like source_real, and appends to `passed` what else the path depends on: each link that it
 * follows and each folder that it leaves by "..". */
const struct source_path *source_walk(const struct source_path *path, source_path_list *passed);
/* As lstat; null on failure. */
const struct source_status *source_status(const struct source_path *path);
/* Null if it is no link. */
const char *source_link_text(const struct source_path *path);
/* These two follow links. */
bool source_is_folder(const struct source_path *path);
bool source_is_file(const struct source_path *path);

/* Reading. These follow links, and take null too. */

int source_open(const struct source_path *path);
/* For a result of source_real. */
int source_open_real(const struct source_path *real);
/* The first SOURCE_HEAD_SIZE bytes of a result of source_real, filled up with zeros. Null if it is
 * a file that cannot be read. */
const uint8_t *source_head(const struct source_path *real);
enum { SOURCE_HEAD_SIZE = 16 };
/* For a large folder of which all will be needed. It only saves time. */
void source_read_ahead(const struct source_path *place);
/* See read_whole_file. */
char *source_read(const struct source_path *path, size_t limit, size_t *size);
/* At most the first `limit` bytes, as a string. */
char *source_read_start(const struct source_path *path, size_t limit);
bool source_is_bundle(const struct source_path *real);
int source_map(const struct source_path *path, struct mapping *mapping);
/* False also if it cannot be read. */
bool source_contains(const struct source_path *path, const char *text);
/* Appends what is in a folder, sorted by name. */
int source_list(const struct source_path *folder, source_path_list *children);
/* Appends what a shell pattern finds from `folder` on, in order, but for dangling links. */
void source_glob(const struct source_path *folder, const char *pattern, source_path_list *paths);

/* Looks for a program as a shell would; null if there is none. */
const struct source_path *source_find_program(const struct source *source, const char *name);
/* The program that a user named, by its path or its name; null if there is none. */
const struct source_path *source_locate_program(const struct source *source, const char *given,
						struct error *err);
