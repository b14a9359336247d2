/* A path that is built in memory of the caller's. It is always a string. A change that does not fit
 * is left out and sets `is_full`, so a caller checks once, at the end. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct buffer {
	char *text;
	size_t size, length;
	bool is_full;
};

struct buffer buffer_in(char *memory, size_t size);
#define BUFFER_IN(array) buffer_in(array, sizeof(array))

void buffer_cut(struct buffer *buffer, size_t length);
void buffer_add_part(struct buffer *buffer, const char *text, size_t length);
void buffer_add(struct buffer *buffer, const char *text);
/* Puts two strings in the place of the first `length` bytes, and returns their length. */
size_t buffer_replace_start(struct buffer *buffer, size_t length, const char *first,
			    const char *second);

/* Fills the buffer with the path of an open file, or of the working folder for AT_FDCWD. Returns
 * false if the kernel does not tell. */
bool buffer_set_to_fd(struct buffer *buffer, int fd);
/* Adds "/proc/self/fd/FD". */
void buffer_add_fd_link(struct buffer *buffer, int fd);
void buffer_add_number(struct buffer *buffer, unsigned number);

/* Drops ".", ".." and repeated slashes from an absolute path. A folder's last slash stays. */
void buffer_normalise(struct buffer *buffer);

/* What follows `folder` in `path`: "" or a slash and more. Null if `path` is not under it. */
const char *path_after(const char *path, const char *folder, size_t folder_length);
/* What follows the last slash. */
const char *path_last_part(const char *path);
