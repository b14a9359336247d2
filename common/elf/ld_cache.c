#include "common/elf/ld_cache.h"

#include "common/system/machines.h"

#include <endian.h>
#include <string.h>

#define OLD_MAGIC "ld.so-1.7.0"
#define NEW_MAGIC "glibc-ld.so.cache1.1"

enum { OLD_COUNT_AT = 12, OLD_ENTRY_SIZE = 12, NEW_HEADER_SIZE = 48, NEW_ENTRY_SIZE = 24 };
/* In an entry of either format. */
enum { NAME_AT = 4 };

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

/* A search passes thousands of entries, so this reads only what it must. */
static bool next_has_name(const struct ld_cache *cache, const char *name, size_t name_size)
{
	uint32_t offset;
	memcpy(&offset, cache->entries.at + NAME_AT, sizeof offset);
	return (uint64_t)le32toh(offset) + name_size <= cache->strings.left &&
	       memcmp(cache->strings.at + le32toh(offset), name, name_size) == 0;
}

const char *ld_cache_next_path(struct ld_cache *cache, uint32_t machine, const char *name)
{
	size_t name_size = strlen(name) + 1;
	while (cache->entries.left) {
		bool has_name = next_has_name(cache, name, name_size);
		struct ld_cache one = *cache;
		one.entries = cursor_take(&cache->entries, cache->entry_size);
		struct ld_cache_entry entry;
		if (has_name && ld_cache_next(&one, machine, &entry))
			return entry.path;
	}
	return NULL;
}

const char *ld_cache_find(struct ld_cache cache, uint32_t machine, const char *name)
{
	return ld_cache_next_path(&cache, machine, name);
}
