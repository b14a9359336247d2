/* A lock file: the SHA-256 of each input, by its path in the bundle, as sha256sum prints them. */
#pragma once

#include "bundler/plan/contents.h"

/* Fails if the file exists and the inputs differ from it. If it does not exist, gives its text. */
int lock_check(const struct contents *contents, const char *path, byte_buffer *new_text,
	       struct error *err);
/* Does nothing if `text` is empty. */
int lock_write(const char *path, const byte_buffer *text, struct error *err);
