/* The block that signing appends to a bundle: a header, a slot for the signature, and a mark. The
 * signature covers all of the file but the slot. See docs/format.md. */
#pragma once

#include "common/format/bundle.h"

enum {
	SIGNATURE_SLOT_SIZE = SIGNATURE_BLOCK_SIZE - SKIPPABLE_HEADER_SIZE - SIGNATURE_MARK_SIZE,
	/* A zero byte and a checksum follow it. */
	SIGNATURE_MAX_LENGTH = SIGNATURE_SLOT_SIZE - 1 - 8,
};

struct signature_block {
	uint8_t header[SKIPPABLE_HEADER_SIZE];
	char text[SIGNATURE_MAX_LENGTH + 1]; /* as ssh-keygen wrote it, filled up with zeros */
	uint8_t text_checksum[8];
	char mark[SIGNATURE_MARK_SIZE];
};
_Static_assert(sizeof(struct signature_block) == SIGNATURE_BLOCK_SIZE, "it has no padding");

/* `text` must not be longer than SIGNATURE_MAX_LENGTH. */
void signature_block_make(const char *text, struct signature_block *block);
/* For a signed bundle. It fails if the block is damaged, but does not check the signature. */
int signature_block_read(const struct bundle *bundle, struct signature_block *block,
			 struct error *err);
