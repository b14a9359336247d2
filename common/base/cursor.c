#include "common/base/cursor.h"

#include <string.h>

struct cursor cursor_take(struct cursor *cursor, uint64_t size)
{
	if (cursor->failed || size > cursor->left) {
		*cursor = (struct cursor){ .failed = true };
		return *cursor;
	}
	struct cursor taken = { .at = cursor->at, .left = size };
	/* An empty cursor may be null, and C forbids adding even 0 to that. */
	if (size)
		cursor->at += size;
	cursor->left -= size;
	return taken;
}

struct cursor cursor_at(struct cursor whole, uint64_t offset)
{
	cursor_take(&whole, offset);
	return whole;
}

struct cursor cursor_slice(struct cursor whole, uint64_t offset, uint64_t size)
{
	struct cursor rest = cursor_at(whole, offset);
	return cursor_take(&rest, size);
}

void cursor_copy(struct cursor *cursor, void *to, size_t size)
{
	struct cursor field = cursor_take(cursor, size);
	if (field.left)
		memcpy(to, field.at, size);
	else
		memset(to, 0, size);
}

uint64_t cursor_number(struct cursor *cursor, size_t size)
{
	struct cursor field = cursor_take(cursor, size);
	uint64_t value = 0;
	for (size_t i = field.left; i > 0; i--)
		value = value << 8 | field.at[i - 1];
	return value;
}

uint32_t cursor_u32(struct cursor *cursor)
{
	return (uint32_t)cursor_number(cursor, 4);
}

uint64_t cursor_u64(struct cursor *cursor)
{
	return cursor_number(cursor, 8);
}

const char *cursor_string(struct cursor *cursor)
{
	size_t length = cursor->left ? strnlen((const char *)cursor->at, cursor->left) : 0;
	struct cursor field = cursor_take(cursor, length + 1);
	return field.left ? (const char *)field.at : "";
}

struct digest cursor_digest(struct cursor *cursor)
{
	struct digest digest;
	cursor_copy(cursor, digest.bytes, sizeof digest.bytes);
	return digest;
}

void store_number(uint8_t *to, uint64_t value, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		to[i] = (uint8_t)value;
		value >>= 8;
	}
}

void append_number(byte_buffer *buffer, uint64_t value, size_t size)
{
	store_number(byte_buffer_reserve(buffer, buffer->count + size) + buffer->count, value,
		     size);
	buffer->count += size;
}

void append_string(byte_buffer *buffer, const char *text)
{
	byte_buffer_append(buffer, text, strlen(text) + 1);
}
