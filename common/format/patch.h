/* A patch file: magic | data | steps | footer. Each step gives the next part of the new bundle,
 * from a range of the old one and perhaps from data. See docs/format.md.
 *
 * A patch that opens is safe to act on: each size is within the limits, and each step's data lies
 * in the file. Errors from here do not name the file; callers add that. */
#pragma once

#include "common/base/cursor.h"
#include "common/base/error.h"

#define PATCH_MAGIC "HOLDALL PATCH 1\n"
enum {
	PATCH_MAGIC_SIZE = 16,
	PATCH_MAX_STEPS = 1 << 20,
	PATCH_MAX_STEP_SIZE = 4 << 20,
	/* Of a step's range in the old bundle, and of its data. */
	PATCH_MAX_INPUT_SIZE = 8 << 20,
};

struct patch_step {
	uint64_t old_offset;
	uint32_t old_size;
	/* 0 copies the old range. Otherwise the data is a zstd frame that has the range as its
	 * prefix. */
	uint32_t data_size;
	uint32_t size;
	uint64_t checksum; /* of what it gives */
	/* These follow from the steps before. */
	uint64_t new_offset, data_offset;
};

struct patch {
	int fd;
	struct digest old_id, new_id;
	VECTOR(struct patch_step) steps;
	uint64_t new_size;
};
#define PATCH_CLOSED ((struct patch){ .fd = -1 })

/* Close it even after a failure. */
int patch_open(const char *path, struct patch *patch, struct error *err);
void patch_close(struct patch *patch);
/* Appends what follows the data. */
void patch_encode_end(byte_buffer *out, const struct patch *patch);

/* Fails with "damaged (DETAIL)" and the cure. */
int patch_fail_damaged(struct error *err, const char *detail);
