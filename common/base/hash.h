/* SHA-256 for identity, XXH64 for quick checks against damage. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Both libraries use the processor's SHA instructions. The stub takes 7-Zip's code, since nettle's
 * licence would put duties on every bundle. */
#ifdef HOLDALL_STUB
#include <Sha256.h>
typedef CSha256 hasher;
#else
#include <nettle/sha2.h>
typedef struct sha256_ctx hasher;
#endif

struct digest {
	uint8_t bytes[32];
};

void hash_start(hasher *state);
void hash_add(hasher *state, const void *data, size_t size);
struct digest hash_finish(hasher *state);
struct digest hash_bytes(const void *data, size_t size);
/* Returns -1 with errno set if that part of the file cannot be read. */
int hash_file_range(int fd, uint64_t offset, uint64_t size, struct digest *digest);
bool digest_equal(struct digest a, struct digest b);

uint64_t checksum(const void *data, size_t size);
