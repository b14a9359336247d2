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

/* How an entry's key compares with the kind's letter, the text and the ending. */
static int compare(enum redirect_kind kind, const char *text, size_t length, const char *ending,
		   const char *key)
{
	if (kind != KEY_PATH && (char)kind != *key++)
		return (char)kind - key[-1];
	int order = strncmp(text, key, length);
	return order ? order : strcmp(ending, key + length);
}

static const char *find(enum redirect_kind kind, const char *text, size_t length,
			const char *ending)
{
	for (uint32_t low = 0, high = table ? table[0] : 0; low < high;) {
		uint32_t middle = low + (high - low) / 2;
		const char *entry = (const char *)table + table[1 + middle];
		int order = compare(kind, text, length, ending, entry);
		if (order == 0)
			return lookup_next(entry);
		if (order > 0)
			low = middle + 1;
		else
			high = middle;
	}
	return NULL;
}

const char *lookup_key(enum redirect_kind kind, const char *text, size_t length)
{
	if (kind == KEY_IN_HOME && length == 0)
		return "";
	return find(kind, text, length, "");
}

struct match lookup_path(enum redirect_kind kind, const char *path)
{
	size_t whole = strlen(path);
	for (size_t length = whole; length > 0; length--) {
		if (path[length] && path[length] != '/')
			continue;
		const char *candidates = find(kind, path, length, "/");
		unsigned flags = candidates ? REDIRECT_COVERS : 0;
		if (!candidates && (!path[length] || !path[length + 1]))
			candidates = find(kind, path, length, "");
		if (candidates)
			return (struct match){ .candidates = candidates,
					       .flags = flags,
					       .length = length };
	}
	return (struct match){ 0 };
}

const char *lookup_next(const char *candidate)
{
	return candidate + strlen(candidate) + 1;
}
