#include "runtime/redirect/symbols.h"

#include "common/format/layout.h"

#include <errno.h>
#include <link.h>
#include <stdint.h>
#include <string.h>

/* glibc has the first and musl the second. */
#pragma weak _r_debug
extern struct r_debug *_dl_debug_addr __attribute__((weak));
#ifndef __GLIBC__
extern struct r_debug _r_debug;
extern ElfW(Dyn) _DYNAMIC[];
#endif

enum { HIDDEN_VERSION = 0x8000 };

struct symbols {
	const ElfW(Sym) * table;
	const char *names;
	const ElfW(Half) * version_numbers;
	const ElfW(Verdef) * versions;
	const uint32_t *gnu_hash, *old_hash;
};

/* A function that has only old versions left is still the one that old programs mean. */
enum fit { FIT_NONE, FIT_OLD_VERSION, FIT_DEFAULT_VERSION, FIT_EXACT };

struct symbol_search {
	const char *name, *version;
	const ElfW(Sym) * best;
	enum fit best_fit;
};

bool libc_is_glibc(void)
{
	return &_r_debug != NULL;
}

static const struct link_map *programs_map(void)
{
	return libc_is_glibc() ? _r_debug.r_map : _dl_debug_addr->r_map;
}

bool is_constant_of_program(const void *address)
{
	/* Linkers put the constants before the dynamic section, and the variables after it. */
	const struct link_map *map = programs_map();
	return (uintptr_t)address >= map->l_addr && (uintptr_t)address < (uintptr_t)map->l_ld;
}

static const struct link_map *own_map(void)
{
	const struct link_map *map = programs_map();
	while (map->l_ld != _DYNAMIC)
		map = map->l_next;
	return map;
}

const char *own_path(void)
{
	return own_map()->l_name;
}

static struct symbols symbols_of(const struct link_map *map)
{
	struct symbols symbols = { 0 };
	for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
		/* glibc relocates most of these entries, and musl none. */
		ElfW(Addr) address = entry->d_un.d_ptr;
		if (address < map->l_addr)
			address += map->l_addr;
		if (entry->d_tag == DT_SYMTAB)
			symbols.table = (const void *)address;
		else if (entry->d_tag == DT_STRTAB)
			symbols.names = (const void *)address;
		else if (entry->d_tag == DT_VERSYM)
			symbols.version_numbers = (const void *)address;
		else if (entry->d_tag == DT_VERDEF)
			symbols.versions = (const void *)address;
		else if (entry->d_tag == DT_GNU_HASH)
			symbols.gnu_hash = (const void *)address;
		else if (entry->d_tag == DT_HASH)
			symbols.old_hash = (const void *)address;
	}
	return symbols;
}

static const char *version_name(const struct symbols *symbols, unsigned number)
{
	const ElfW(Verdef) *version = symbols->versions;
	while (version->vd_ndx != number && version->vd_next)
		version = (const void *)((const char *)version + version->vd_next);
	const ElfW(Verdaux) *name = (const void *)((const char *)version + version->vd_aux);
	return symbols->names + name->vda_name;
}

static enum fit fit_of(const struct symbols *symbols, uint32_t index,
		       const struct symbol_search *search)
{
	const ElfW(Sym) *symbol = &symbols->table[index];
	if (symbol->st_shndx == SHN_UNDEF ||
	    strcmp(symbols->names + symbol->st_name, search->name) != 0)
		return FIT_NONE;
	if (!symbols->version_numbers || !symbols->versions)
		return FIT_EXACT;
	unsigned number = symbols->version_numbers[index];
	if (search->version &&
	    strcmp(version_name(symbols, number % HIDDEN_VERSION), search->version) == 0)
		return FIT_EXACT;
	return (number & HIDDEN_VERSION) ? FIT_OLD_VERSION : FIT_DEFAULT_VERSION;
}

static void consider(const struct symbols *symbols, uint32_t index, struct symbol_search *search)
{
	enum fit fit = fit_of(symbols, index, search);
	if (fit > search->best_fit) {
		search->best = &symbols->table[index];
		search->best_fit = fit;
	}
}

static void search_by_gnu_hash(const struct symbols *symbols, struct symbol_search *search)
{
	uint32_t hash = 5381;
	for (const char *at = search->name; *at; at++)
		hash = hash * 33 + (uint8_t)*at;
	uint32_t bucket_count = symbols->gnu_hash[0], first_symbol = symbols->gnu_hash[1];
	uint32_t filter_words = symbols->gnu_hash[2];
	const uint32_t *buckets = symbols->gnu_hash + 4 + filter_words * (sizeof(ElfW(Addr)) / 4);
	const uint32_t *chains = buckets + bucket_count;
	for (uint32_t index = buckets[hash % bucket_count]; index; index++) {
		/* The lowest bit marks the end of a chain, and the rest is the symbol's hash. */
		uint32_t link = chains[index - first_symbol];
		if ((link | 1) == (hash | 1))
			consider(symbols, index, search);
		if (link & 1)
			break;
	}
}

static void search_in(const struct link_map *map, struct symbol_search *search)
{
	const struct symbols symbols = symbols_of(map);
	if (!symbols.table || !symbols.names)
		return;
	if (symbols.gnu_hash) {
		search_by_gnu_hash(&symbols, search);
	} else if (symbols.old_hash) {
		for (uint32_t index = 1; index < symbols.old_hash[1]; index++)
			consider(&symbols, index, search);
	}
}

void *symbol_find(const char *name, const char *version)
{
	struct symbol_search search = { .name = name, .version = version };
	for (const struct link_map *map = own_map()->l_next; map; map = map->l_next) {
		search_in(map, &search);
		if (!search.best)
			continue;
		void *address = (void *)(map->l_addr + search.best->st_value);
		if (ELF64_ST_TYPE(search.best->st_info) == STT_GNU_IFUNC)
			return ((void *(*)(void))address)();
		return address;
	}
	return NULL;
}

static long missing_function(void)
{
	errno = ENOSYS;
	return -1;
}

void *symbol_find_and_keep(const char *name, const char *version, void **cache)
{
	void *found = symbol_find(name, version);
	if (!found)
		return (void *)missing_function;
	__atomic_store_n(cache, found, __ATOMIC_RELAXED);
	return found;
}

bool libc_is_the_hosts(void)
{
	for (const struct link_map *map = own_map()->l_next; map; map = map->l_next)
		if (strstr(map->l_name, "/" TREE_HOSTS "/") && strstr(map->l_name, "/libc.so.6"))
			return true;
	return false;
}
