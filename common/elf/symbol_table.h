/* The dynamic symbols of an ELF file, and the hash tables that the loader finds them by. */
#pragma once

#include "common/elf/file.h"

/* The cursors run to the ends of their segments: the dynamic section gives no sizes. */
struct symbol_table {
	uint8_t word_size;
	struct cursor symbols;
	struct cursor strings;
	struct cursor gnu_hash;
	struct cursor sysv_hash;
};

struct elf_symbol {
	const char *name; /* points into the file; "" if it has none */
	bool is_defined;
	bool is_weak;
	bool is_local;
};

struct symbol_table symbol_table_find(const struct elf_file *file);
/* False past the end of the table's segment. Symbol 0 is always empty. */
bool symbol_table_get(const struct symbol_table *table, uint64_t index, struct elf_symbol *symbol);
/* The number of symbols, as far as the hash tables tell it. */
uint64_t symbol_table_count(const struct symbol_table *table);
/* An index below which the undefined symbols lie. It reads no more than a hash table's header. */
uint64_t symbol_table_imports_end(const struct symbol_table *table);
bool symbol_table_defines(const struct symbol_table *table, const char *name);
