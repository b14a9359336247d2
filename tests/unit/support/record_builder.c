#include "tests/unit/support/record_builder.h"

#include <stdarg.h>
#include <string.h>

void add_number(byte_buffer *buffer, uint64_t value, size_t size)
{
	uint8_t bytes[8];
	store_number(bytes, value, size);
	byte_buffer_append(buffer, bytes, size);
}

void add_record(byte_buffer *records, unsigned tag, const char *layout, ...)
{
	cleanup_vector byte_buffer fields = { 0 };
	va_list arguments;
	va_start(arguments, layout);
	for (; *layout; layout++) {
		if (*layout == 's') {
			const char *text = va_arg(arguments, const char *);
			byte_buffer_append(&fields, text, strlen(text) + 1);
		} else if (*layout == 'd') {
			struct digest digest;
			memset(digest.bytes, va_arg(arguments, int), sizeof digest.bytes);
			byte_buffer_append(&fields, digest.bytes, sizeof digest.bytes);
		} else if (*layout == '8') {
			add_number(&fields, va_arg(arguments, uint64_t), 8);
		} else {
			add_number(&fields, va_arg(arguments, unsigned), (size_t)(*layout - '0'));
		}
	}
	va_end(arguments);
	add_number(records, tag, 2);
	add_number(records, fields.count, 4);
	byte_buffer_append(records, fields.items, fields.count);
}

struct cursor cursor_of(const byte_buffer *buffer)
{
	return (struct cursor){ .at = buffer->items, .left = buffer->count };
}
