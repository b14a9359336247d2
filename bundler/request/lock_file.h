/* A lock file: the SHA-256 of each input, by its path in the bundle, as sha256sum prints them. */
#pragma once

#include "common/base/error.h"

struct locked_input {
	const char *path; /* with unprintable bytes as \xNN */
	const char *sha256; /* in hex, in either case */
};
typedef VECTOR(struct locked_input) locked_input_list;

/* All zeros is a file that does not exist yet. */
struct lock_file {
	bool exists;
	bool is_first_format; /* from before files were taken by package */
	locked_input_list inputs;
	char *text; /* that the inputs point into */
};

/* Free it even after a failure. */
int lock_file_read(const char *path, struct lock_file *lock, struct error *err);
/* Takes over `text`. `path` is only for messages. */
int lock_file_parse(const char *path, char *text, struct lock_file *lock, struct error *err);
void lock_file_free(struct lock_file *lock);
int lock_file_write(const char *path, const locked_input_list *inputs, struct error *err);
