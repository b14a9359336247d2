#include "common/elf/ld_cache.h"

#include "common/base/text.h"
#include "common/system/machines.h"

#include <elf.h>
#include <string.h>

#define OLD_MAGIC "ld.so-1.7.0"
#define NEW_MAGIC "glibc-ld.so.cache1.1"

enum { OLD_COUNT_AT = 12, OLD_ENTRY_SIZE = 12, NEW_HEADER_SIZE = 48, NEW_ENTRY_SIZE = 24 };

static bool starts_with(struct cursor bytes, const char *magic)
{
	return bytes.left >= strlen(magic) && memcmp(bytes.at, magic, strlen(magic)) == 0;
}

static struct ld_cache parse_new(struct cursor header)
{
	struct cursor count = cursor_at(header, strlen(NEW_MAGIC));
	struct cursor rest = cursor_at(header, NEW_HEADER_SIZE);
	return (struct ld_cache){ cursor_take(&rest, (uint64_t)cursor_u32(&count) * NEW_ENTRY_SIZE),
				  header, NEW_ENTRY_SIZE };
}

struct ld_cache ld_cache_parse(struct cursor file)
{
	if (starts_with(file, NEW_MAGIC))
		return parse_new(file);
	if (!starts_with(file, OLD_MAGIC))
		return (struct ld_cache){ 0 };

	struct cursor rest = cursor_at(file, OLD_COUNT_AT);
	struct cursor entries = cursor_take(&rest, (uint64_t)cursor_u32(&rest) * OLD_ENTRY_SIZE);
	/* The new format may follow the old, at the next multiple of 8. */
	struct cursor aligned = cursor_at(rest, entries.left % 8);
	if (starts_with(aligned, NEW_MAGIC))
		return parse_new(aligned);
	return (struct ld_cache){ entries, rest, OLD_ENTRY_SIZE };
}

static bool flags_suit(uint32_t flags, uint32_t machine)
{
	const uint16_t *marks = machine_find(machine)->ld_cache_flags;
	return flags == marks[0] || flags == marks[1];
}

bool ld_cache_next(struct ld_cache *cache, uint32_t machine, struct ld_cache_entry *entry)
{
	while (cache->entries.left) {
		struct cursor fields = cursor_take(&cache->entries, cache->entry_size);
		uint32_t flags = cursor_u32(&fields);
		struct cursor name = cursor_at(cache->strings, cursor_u32(&fields));
		struct cursor path = cursor_at(cache->strings, cursor_u32(&fields));
		fields = cursor_at(fields, 4);
		if (!flags_suit(flags, machine) || cursor_u64(&fields) != 0)
			continue;
		*entry = (struct ld_cache_entry){ cursor_string(&name), cursor_string(&path) };
		if (*entry->name && entry->path[0] == '/')
			return true;
	}
	return false;
}

const char *ld_cache_find(struct ld_cache cache, uint32_t machine, const char *name)
{
	for (struct ld_cache_entry entry; ld_cache_next(&cache, machine, &entry);)
		if (text_equal(entry.name, name))
			return entry.path;
	return NULL;
}
