/* Records that the library keeps about the program's streams, found by the stream's address.
 * Threads need no lock for it, because a record is never freed, only used again. */
#pragma once

#include <stddef.h>

/* The start of each record. */
struct record {
	struct record *next;
	void *key; /* null while it is free */
};

/* All records of one registry have one size. Returns null if memory is short. */
void *registry_add(struct record **registry, void *key, size_t size);
void *registry_find(struct record *const *registry, const void *key);
void registry_remove(struct record *record);
