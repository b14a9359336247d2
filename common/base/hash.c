#include "common/base/hash.h"

#include "common/base/files.h"

#include <pthread.h>
#include <string.h>
#include <sys/param.h>

/* Inlined, so that no library is linked. The analyser would report on xxHash's own code. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

/* 7-Zip's functions under nettle's names. */
#ifdef HOLDALL_STUB
static void sha256_init(hasher *state)
{
	/* Asking the processor is slow in a virtual machine, and most starts hash nothing. */
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, Sha256Prepare);
	Sha256_Init(state);
}
#define sha256_update(state, size, data) Sha256_Update(state, data, size)
#define sha256_digest(state, size, digest) Sha256_Final(state, digest)
#endif

void hash_start(hasher *state)
{
	sha256_init(state);
}

void hash_add(hasher *state, const void *data, size_t size)
{
	if (size)
		sha256_update(state, size, data);
}

struct digest hash_finish(hasher *state)
{
	struct digest digest;
	sha256_digest(state, sizeof digest.bytes, digest.bytes);
	return digest;
}

struct digest hash_bytes(const void *data, size_t size)
{
	hasher state;
	hash_start(&state);
	hash_add(&state, data, size);
	return hash_finish(&state);
}

int hash_file_range(int fd, uint64_t offset, uint64_t size, struct digest *digest)
{
	uint8_t block[64 * 1024];
	hasher state;
	hash_start(&state);
	for (uint64_t done = 0; done < size; done += sizeof block) {
		size_t length = MIN(sizeof block, size - done);
		if (read_exactly(fd, block, length, offset + done) < 0)
			return -1;
		hash_add(&state, block, length);
	}
	*digest = hash_finish(&state);
	return 0;
}

bool digest_equal(struct digest a, struct digest b)
{
	return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

uint64_t checksum(const void *data, size_t size)
{
	return XXH64(data, size, 0);
}
