/* Finds symbols without dlsym, which old glibcs keep in another library, and which allocates,
 * clears dlerror, and before glibc 2.36 gives a function's oldest version. */
#include "common/format/layout.h"
#include "runtime/redirect/redirect.h"

#include <link.h>
#include <stdint.h>
#include <string.h>

/* glibc has the first and musl the second. */
#pragma weak _r_debug
extern struct r_debug *_dl_debug_addr __attribute__((weak));

enum { HIDDEN_VERSION = 0x8000 };

struct symbols {
	const ElfW(Sym) * table;
	const char *names;
	const ElfW(Half) * versions;
	const uint32_t *gnu_hash, *old_hash;
};

static const struct link_map *own_map(void)
{
	const struct link_map *map = &_r_debug ? _r_debug.r_map : _dl_debug_addr->r_map;
	while (map->l_ld != _DYNAMIC)
		map = map->l_next;
	return map;
}

const char *own_path(void)
{
	return own_map()->l_name;
}

static const void *table_of(const struct link_map *map, ElfW(Sxword) tag)
{
	for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++)
		if (entry->d_tag == tag) {
			/* glibc relocates these entries, and musl does not. */
			ElfW(Addr) address = entry->d_un.d_ptr;
			return (const void *)(address < map->l_addr ? address + map->l_addr :
								      address);
		}
	return NULL;
}

static bool defines(const struct symbols *symbols, uint32_t index, const char *name)
{
	const ElfW(Sym) *symbol = &symbols->table[index];
	return symbol->st_shndx != SHN_UNDEF &&
	       strcmp(symbols->names + symbol->st_name, name) == 0 &&
	       !(symbols->versions && (symbols->versions[index] & HIDDEN_VERSION));
}

/* A function that has only old versions left is still the one that old programs mean. */
static uint32_t find_by_gnu_hash(const struct symbols *symbols, const char *name)
{
	uint32_t hash = 5381, old_version = 0;
	for (const char *at = name; *at; at++)
		hash = hash * 33 + (uint8_t)*at;
	const uint32_t *header = symbols->gnu_hash;
	const uint32_t *buckets = header + 4 + header[2] * (sizeof(ElfW(Addr)) / 4);
	const uint32_t *chain = buckets + header[0];
	struct symbols any_version = { symbols->table, symbols->names, .versions = NULL };
	for (uint32_t index = buckets[hash % header[0]]; index; index++) {
		if (defines(symbols, index, name))
			return index;
		if (defines(&any_version, index, name))
			old_version = index;
		if (chain[index - header[1]] & 1)
			break;
	}
	return old_version;
}

static uint32_t find_in(const struct symbols *symbols, const char *name)
{
	if (!symbols->table || !symbols->names)
		return 0;
	if (symbols->gnu_hash)
		return find_by_gnu_hash(symbols, name);
	for (uint32_t index = 1; symbols->old_hash && index < symbols->old_hash[1]; index++)
		if (defines(symbols, index, name))
			return index;
	return 0;
}

static long missing_function(void)
{
	errno = ENOSYS;
	return -1;
}

void *next_definition(const char *name, void **cache)
{
	void *found = __atomic_load_n(cache, __ATOMIC_RELAXED);
	if (found)
		return found;
	for (const struct link_map *map = own_map()->l_next; map && !found; map = map->l_next) {
		const struct symbols symbols = { table_of(map, DT_SYMTAB), table_of(map, DT_STRTAB),
						 table_of(map, DT_VERSYM),
						 table_of(map, DT_GNU_HASH),
						 table_of(map, DT_HASH) };
		uint32_t index = find_in(&symbols, name);
		if (!index || !symbols.table)
			continue;
		found = (void *)(map->l_addr + symbols.table[index].st_value);
		if (ELF64_ST_TYPE(symbols.table[index].st_info) == STT_GNU_IFUNC)
			found = ((void *(*)(void))found)();
	}
	__atomic_store_n(cache, found, __ATOMIC_RELAXED);
	return found ?: (void *)missing_function;
}

bool libc_is_the_hosts(void)
{
	for (const struct link_map *map = own_map()->l_next; map; map = map->l_next)
		if (strstr(map->l_name, "/" TREE_HOSTS "/") && strstr(map->l_name, "/libc.so.6"))
			return true;
	return false;
}
