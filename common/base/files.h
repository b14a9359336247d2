/* File operations that finish their job or return -1 with errno set. */
#pragma once

#include "common/base/memory.h"

#include <sys/stat.h>
#include <sys/types.h>

/* A file that ends early gives ENODATA. */
int read_exactly(int fd, void *data, size_t size, uint64_t offset);
int write_exactly(int fd, const void *data, size_t size, uint64_t offset);
/* Copies the first `size` bytes of one file to the start of another. */
int copy_bytes(int from_fd, int to_fd, uint64_t size);
/* Closes a file that was written; network file systems report their errors only here. */
int close_written(int *fd);
enum closing { CLOSE_NOW, CLOSE_ON_EXEC };
int close_descriptors_from(int lowest, enum closing when);

/* Opens for reading without waiting on a FIFO or taking a terminal. */
int open_to_read_at(int dir_fd, const char *path);
/* Creates a file that must not exist yet and returns it, open for writing. */
int create_at(int dir_fd, const char *path, mode_t mode);
int create_with_text_at(int dir_fd, const char *path, const char *text);
/* The start of a file, at most `limit` bytes, as a string; null on failure. */
char *read_text_at(int dir_fd, const char *path, size_t limit);
/* A whole regular file, with a zero byte after it; null on failure, with EFBIG if it is longer than
 * `limit`. `size` may be null. */
char *read_whole_file(int fd, size_t limit, size_t *size);
char *read_whole_file_at(int dir_fd, const char *path, size_t limit, size_t *size);
/* Null on failure. */
char *read_link_at(int dir_fd, const char *path);

/* Also true of a link that leads nowhere. */
bool name_exists(const char *path);
bool is_same_file(const struct stat *a, const struct stat *b);
/* Whether the path leads to the open file. */
bool is_file_at(int fd, const char *path);
/* These are false if the file system cannot be asked. */
bool is_on_file_system(int fd, uint32_t magic);
bool is_on_overlay(int fd);
bool is_on_read_only_mount(const char *path);

/* Sets the modification time to now, and keeps the access time. */
int touch_file(int fd);
/* Cleaners of temporary folders keep a file that was accessed recently, and the kernel does not
 * move an access time back unless the mount is strictatime. 32-bit programs can read this one. */
enum { ACCESS_TIME_AGAINST_CLEANERS = INT32_MAX };
/* Gives that time to the path itself, also if it is a link. */
int spare_from_cleaners_at(int dir_fd, const char *path);

/* A whole regular file in memory, read-only. */
struct mapping {
	const uint8_t *data;
	size_t size;
};
int mapping_open(const char *path, struct mapping *mapping);
/* The descriptor stays open, and the mapping does not need it. */
int mapping_open_fd(int fd, struct mapping *mapping);
void mapping_close(struct mapping *mapping);
bool mappings_equal(const struct mapping *a, const struct mapping *b);
/* False also if it cannot be read. */
bool file_contains(const char *path, const char *text);
/* It may look a little past the range. */
bool file_range_contains(int fd, uint64_t offset, uint64_t size, const char *text);

/* The names in a folder, sorted by their bytes and owned by `pool`. */
int list_folder(const char *path, struct pool *pool, string_list *names);
int list_folder_at(int dir_fd, const char *path, struct pool *pool, string_list *names);
/* Like mkdir -p. */
int make_folders(const char *path, mode_t mode);
/* Like rm -rf: follows no link, and a missing path is a success. */
int remove_tree(const char *path);
/* `path` with a suffix that no other process, here or on another host, will choose. */
NEVER_NULL char *unique_name(const char *path);
/* Makes `path` a link to `target` in one step, unless it is that already. Running programs
 * depend on such links, so it is spared from cleaners. */
int replace_link(const char *target, const char *path);
/* Gives `path` this content in one step. */
int replace_file(const char *path, const void *data, size_t size, mode_t mode);
