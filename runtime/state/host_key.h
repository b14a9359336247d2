/* The name under which a host keeps its own state beside a tree that other hosts may share.
 *
 * The shim works it out again in every process, so this needs no libc. The root folder's
 * identity tells apart containers that have their host's name. */
#pragma once

#include <stdint.h>

enum { HOST_KEY_SIZE = 9 };

static inline void host_key_make(char key[HOST_KEY_SIZE], const char *node_name,
				 uint32_t root_device, uint32_t root_inode)
{
	const uint32_t prime = 16777619;
	uint32_t hash = ((2166136261U ^ root_device) * prime ^ root_inode) * prime;
	for (; *node_name; node_name++)
		hash = (hash ^ (uint8_t)*node_name) * prime;
	for (int i = 0; i < HOST_KEY_SIZE - 1; i++, hash >>= 4)
		key[i] = "0123456789abcdef"[hash & 15];
	key[HOST_KEY_SIZE - 1] = '\0';
}

/* The name of the link in HOST_PRELOADS, for one element of LD_PRELOAD. */
static inline void preload_key_make(char key[HOST_KEY_SIZE], const char *preload)
{
	host_key_make(key, preload, 0, 0);
}
