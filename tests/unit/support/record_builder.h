/* Builds the bytes of records, valid or not; see docs/format.md. */
#pragma once

#include "common/format/records.h"

/* Appends a record. Each character of `layout` takes one argument: '1', '2' and '4' an unsigned
 * number of that many bytes, '8' a uint64_t, 's' a string, and 'd' a byte that fills a digest. */
void add_record(byte_buffer *records, unsigned tag, const char *layout, ...);
void add_number(byte_buffer *buffer, uint64_t value, size_t size);
struct cursor cursor_of(const byte_buffer *buffer);
