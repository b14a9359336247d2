/* Reads the payload's frames. Any number of threads may, each with its own frame_reader. */
#pragma once

#include "common/format/bundle.h"

/* All zeros is a fresh one. */
struct frame_reader {
	struct ZSTD_DCtx_s *decoder;
	byte_buffer packed;
	byte_buffer content;
};
/* Takes void so that it can be a parallel_job's `release`. */
void frame_reader_free(void *reader);

/* Leaves the frame's packed bytes in `reader->packed.items`. */
int frame_load(const struct bundle *bundle, const struct frame *frame, struct frame_reader *reader,
	       struct error *err);
/* For a frame that has a digest, and has just been loaded or read. */
int frame_check_digest(const struct bundle *bundle, const struct frame *frame,
		       const struct frame_reader *reader, struct error *err);
/* Also leaves the frame's `size` bytes in `reader->content.items`, checked against its checksum. */
int frame_read(const struct bundle *bundle, const struct frame *frame, struct frame_reader *reader,
	       struct error *err);

/* The low half of its content's checksum, as the frame records it. */
bool frame_read_checksum(const struct bundle *bundle, const struct frame *frame, uint32_t *sum);
/* Whether an open file holds a slice's bytes, going by the checksum alone. */
bool frame_matches_file(const struct bundle *bundle, const struct frame *frame, int fd,
			struct frame_reader *reader);

typedef int file_visitor(void *context, const struct entry *entry, const void *content,
			 struct error *err);
/* Hands over each file of a group frame that frame_read has just read. */
int frame_visit_files(const struct bundle *bundle, const struct frame *frame,
		      const struct frame_reader *reader, file_visitor *visit, void *context,
		      struct error *err);
