#include "runtime/redirect/lookup.h"

#include "runtime/redirect/kernel.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const uint32_t *table;

void lookup_load(const char *table_path)
{
	long fd = kernel_open(AT_FDCWD, table_path, O_RDONLY);
	if (fd < 0)
		return;
	long size = kernel_call(SYS_lseek, fd, 0L, SEEK_END);
#ifdef SYS_mmap2
	long mapped = kernel_call(SYS_mmap2, 0L, size, (long)PROT_READ, (long)MAP_PRIVATE, fd, 0L);
#else
	long mapped = kernel_call(SYS_mmap, 0L, size, (long)PROT_READ, (long)MAP_PRIVATE, fd, 0L);
#endif
	kernel_close(fd);
	/* An address starts a page, and no error number does. */
	if (mapped % 4096 == 0)
		table = (const uint32_t *)mapped;
}

/* The entry, from its flags on; or null. */
static const char *find(uint32_t hash, enum redirect_kind kind, const char *text, size_t length)
{
	if (!table)
		return NULL;
	uint32_t slot_count = table[0];
	const uint32_t *slots = table + 1;
	for (uint32_t i = redirect_first_slot(hash, slot_count); slots[i];
	     i = (i + 1) & (slot_count - 1)) {
		const char *entry = (const char *)table + slots[i], *key = entry + 1;
		if (key[0] == (char)kind && strncmp(key + 1, text, length) == 0 &&
		    key[1 + length] == '\0')
			return entry;
	}
	return NULL;
}

/* They follow the flags, the kind, the text and its zero. */
static const char *candidates_of(const char *entry, size_t text_length)
{
	return entry + 2 + text_length + 1;
}

const char *lookup_key(enum redirect_kind kind, const char *text, size_t length)
{
	uint32_t hash = kind;
	for (size_t i = 0; i < length; i++)
		hash = redirect_hash_add(hash, text[i]);
	const char *entry = find(hash, kind, text, length);
	return entry ? candidates_of(entry, length) : NULL;
}

struct table_match lookup_path(enum redirect_kind kind, const char *path)
{
	struct table_match match = { 0 };
	uint32_t hash = kind;
	size_t length = 0;
	for (bool is_last = !path[0]; !is_last;) {
		if (path[length + 1]) {
			do
				hash = redirect_hash_add(hash, path[length++]);
			while (path[length] && path[length] != '/');
		}
		is_last = !path[length] || !path[length + 1];
		const char *entry = find(hash, kind, path, length);
		if (!entry)
			break;
		unsigned flags = (uint8_t)entry[0];
		const char *candidates = candidates_of(entry, length);
		match.passes_folder_above |= (flags & REDIRECT_ABOVE) != 0;
		if (*candidates && (is_last || (flags & REDIRECT_COVERS))) {
			match.candidates = candidates;
			match.flags = flags;
			match.length = length;
		}
	}
	return match;
}

const char *lookup_next(const char *candidate)
{
	return candidate + strlen(candidate) + 1;
}
