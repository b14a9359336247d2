#include "runtime/redirect/registry.h"

#include <stdlib.h>

void *registry_add(struct record **registry, void *key, size_t size)
{
	struct record *record = __atomic_load_n(registry, __ATOMIC_ACQUIRE);
	for (; record; record = record->next)
		if (__sync_bool_compare_and_swap(&record->key, NULL, key))
			return record;

	record = calloc(1, size);
	if (!record)
		return NULL;
	record->key = key;
	do
		record->next = __atomic_load_n(registry, __ATOMIC_ACQUIRE);
	while (!__sync_bool_compare_and_swap(registry, record->next, record));
	return record;
}

void *registry_find(struct record *const *registry, const void *key)
{
	struct record *record = key ? __atomic_load_n(registry, __ATOMIC_ACQUIRE) : NULL;
	while (record && __atomic_load_n(&record->key, __ATOMIC_ACQUIRE) != key)
		record = record->next;
	return record;
}

void registry_remove(struct record *record)
{
	__atomic_store_n(&record->key, NULL, __ATOMIC_RELEASE);
}
