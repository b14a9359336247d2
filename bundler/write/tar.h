/* Tar headers. The caller writes the contents, so that frames can divide the stream anywhere. */
#pragma once

#include "common/format/manifest.h"

enum { TAR_BLOCK = 512 };
/* 2000-01-01: tar complains about 0. */
enum { TAR_TIME = 946684800 };

int tar_append_header(byte_buffer *stream, const struct entry *entries, uint32_t index,
		      struct error *err);
/* Appends the zeros that follow a content of that size. */
void tar_append_padding(byte_buffer *stream, uint64_t content_size);
void tar_append_end(byte_buffer *stream);
/* At least what the entry's header and padding take. */
size_t tar_overhead(const struct entry *entries, uint32_t index);
