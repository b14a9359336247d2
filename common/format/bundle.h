/* A bundle file: stub | payload | manifest | launch record | trailer, and perhaps a signature. See
 * docs/format.md.
 *
 * Errors from here do not name the file; callers add that. */
#pragma once

#include "common/format/launch.h"
#include "common/format/manifest.h"

#define BUNDLE_MAGIC "HOLDALL\x1a"
/* A signature's block ends with this, where a trailer has its version and the magic. */
#define SIGNATURE_MARK "SIGNED/1" BUNDLE_MAGIC
#define BUNDLE_SUFFIX ".holdall"
enum {
	BUNDLE_FORMAT = 2, /* what is written; every earlier one is read */
	FIRST_FORMAT_WITH_SIGNATURE = 2,
	TRAILER_SIZE = 88,
	SIGNATURE_BLOCK_SIZE = 8192,
	SIGNATURE_MARK_SIZE = 16,
	SKIPPABLE_HEADER_SIZE = 8,
	LAUNCH_MAX_SIZE = 16 << 20
};

struct trailer {
	uint64_t stub_size;
	uint64_t payload_size; /* 0 in the launcher of an extracted tree */
	uint64_t manifest_size;
	uint64_t launch_size;
	struct digest id;
	uint32_t format;
};

struct bundle {
	int fd;
	uint64_t size;
	uint32_t signature_size; /* of the block at the end of the file; 0 if there is none */
	struct trailer trailer;
	struct launch launch;
	struct manifest manifest; /* empty until bundle_load_manifest */
	uint8_t *launch_bytes;
	uint8_t *manifest_bytes;
};
#define BUNDLE_CLOSED ((struct bundle){ .fd = -1 })

/* Reads and checks the trailer and the launch record, and nothing more. */
int bundle_open(const char *path, struct bundle *bundle, struct error *err);
/* Reads the manifest and checks it against the id. Does nothing the second time. */
int bundle_load_manifest(struct bundle *bundle, struct error *err);
/* Fails for the launcher of an extracted tree, and loads the manifest otherwise. */
int bundle_require_payload(struct bundle *bundle, struct error *err);
/* Like that, but it only hashes the manifest, which stays unloaded. */
int bundle_check_id(const struct bundle *bundle, struct error *err);
void bundle_close(struct bundle *bundle);

uint64_t bundle_unsigned_size(const struct bundle *bundle);
bool bundle_is_launcher(const struct bundle *bundle);
int bundle_refuse_launcher(const struct bundle *bundle, struct error *err);
/* Whether an ELF file is a bundle, even one that is damaged or has lost its end. */
bool bundle_is_recognised(const char *path, bool is_static);
/* Reads from the file, and sets one of the ERROR_BUNDLE_ kinds on failure. */
int bundle_read(const struct bundle *bundle, void *data, size_t size, uint64_t offset,
		struct error *err);

/* Finishes a file's tail, which holds the manifest and the launch record, with its trailer. */
void trailer_append(byte_buffer *tail, const struct trailer *trailer);
