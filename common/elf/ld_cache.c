#include "common/elf/ld_cache.h"

#include "common/base/text.h"
#include "common/system/machines.h"

#include <string.h>

#define OLD_MAGIC "ld.so-1.7.0"
#define NEW_MAGIC "glibc-ld.so.cache1.1"

enum { OLD_COUNT_AT = 12, OLD_ENTRY_SIZE = 12, NEW_HEADER_SIZE = 48, NEW_ENTRY_SIZE = 24 };

static bool starts_with(struct cursor bytes, const char *magic)
{
	return bytes.left >= strlen(magic) && memcmp(bytes.at, magic, strlen(magic)) == 0;
}

/* In the new format, strings are counted from the header's start. */
static struct ld_cache parse_new(struct cursor header)
{
	struct cursor count_field = cursor_at(header, strlen(NEW_MAGIC));
	uint64_t count = cursor_u32(&count_field);
	return (struct ld_cache){
		.entries = cursor_slice(header, NEW_HEADER_SIZE, count * NEW_ENTRY_SIZE),
		.strings = header,
		.entry_size = NEW_ENTRY_SIZE,
	};
}

/* In the old format, strings are counted from the entries' end. */
static struct ld_cache parse_old(struct cursor file)
{
	struct cursor rest = cursor_at(file, OLD_COUNT_AT);
	uint64_t count = cursor_u32(&rest);
	struct cursor entries = cursor_take(&rest, count * OLD_ENTRY_SIZE);
	/* The new format may follow the old, at the next multiple of 8. */
	struct cursor aligned = cursor_at(rest, entries.left % 8);
	if (starts_with(aligned, NEW_MAGIC))
		return parse_new(aligned);
	return (struct ld_cache){ .entries = entries,
				  .strings = rest,
				  .entry_size = OLD_ENTRY_SIZE };
}

struct ld_cache ld_cache_parse(struct cursor file)
{
	if (starts_with(file, NEW_MAGIC))
		return parse_new(file);
	if (starts_with(file, OLD_MAGIC))
		return parse_old(file);
	return (struct ld_cache){ 0 };
}

static bool flags_suit(uint32_t flags, uint32_t number)
{
	const struct machine *machine = machine_find(number);
	return machine &&
	       (flags == machine->ld_cache_flags[0] || flags == machine->ld_cache_flags[1]);
}

bool ld_cache_next(struct ld_cache *cache, uint32_t machine, struct ld_cache_entry *entry)
{
	while (cache->entries.left) {
		struct cursor fields = cursor_take(&cache->entries, cache->entry_size);
		uint32_t flags = cursor_u32(&fields);
		struct cursor name = cursor_at(cache->strings, cursor_u32(&fields));
		struct cursor path = cursor_at(cache->strings, cursor_u32(&fields));
		/* A new entry goes on with a kernel version and the processor features that the
		 * library needs. An old entry ends here, so both read as 0. */
		cursor_take(&fields, 4);
		uint64_t features = cursor_u64(&fields);
		if (!flags_suit(flags, machine) || features != 0)
			continue;
		entry->name = cursor_string(&name);
		entry->path = cursor_string(&path);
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
