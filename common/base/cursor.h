/* The one way to read untrusted bytes: little-endian and bounds-checked.
 *
 * A read past the end gives zero or "" and marks the cursor as failed, so a parser reads all
 * its fields and then checks once. */
#pragma once

#include "common/base/hash.h"
#include "common/base/memory.h"

#include <stdbool.h>

struct cursor {
	const uint8_t *at;
	size_t left;
	bool failed;
};

/* A cursor over what lies `offset` bytes into `whole`. */
struct cursor cursor_at(struct cursor whole, uint64_t offset);
/* Splits off the next `size` bytes. */
struct cursor cursor_take(struct cursor *cursor, uint64_t size);
/* The `size` bytes that lie `offset` bytes into `whole`. */
struct cursor cursor_slice(struct cursor whole, uint64_t offset, uint64_t size);
/* Copies the next `size` bytes as they are. */
void cursor_copy(struct cursor *cursor, void *to, size_t size);
/* An unsigned number of 1 to 8 bytes. */
uint64_t cursor_number(struct cursor *cursor, size_t size);
uint32_t cursor_u32(struct cursor *cursor);
uint64_t cursor_u64(struct cursor *cursor);
/* A string that ends with a zero byte; it points into the data. */
const char *cursor_string(struct cursor *cursor);
struct digest cursor_digest(struct cursor *cursor);

/* The inverse of cursor_number. */
void store_number(uint8_t *to, uint64_t value, size_t size);
void append_number(byte_buffer *buffer, uint64_t value, size_t size);
/* The inverse of cursor_string. */
void append_string(byte_buffer *buffer, const char *text);
