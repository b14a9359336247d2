#include "common/elf/symbol_table.h"

#include <string.h>
#include <sys/param.h>

/* A GNU hash table covers the symbols from `first_symbol` on, which are sorted by bucket. A bucket
 * holds the index of its first symbol. `chains` has a word for each covered symbol, whose lowest
 * bit marks the last of a bucket. */
struct gnu_hash {
	uint32_t bucket_count;
	uint32_t first_symbol;
	struct cursor buckets;
	struct cursor chains;
};

static uint32_t word_at(struct cursor words, uint64_t index)
{
	struct cursor word = cursor_at(words, 4 * index);
	return cursor_u32(&word);
}

/* False if the file has no usable one. */
static bool parse_gnu_hash(const struct symbol_table *table, struct gnu_hash *hash)
{
	struct cursor bytes = table->gnu_hash;
	hash->bucket_count = cursor_u32(&bytes);
	hash->first_symbol = cursor_u32(&bytes);
	uint64_t filter_words = cursor_u32(&bytes);
	/* Skips the Bloom filter's shift count and the filter. */
	cursor_take(&bytes, 4 + filter_words * table->word_size);
	hash->buckets = cursor_take(&bytes, 4 * (uint64_t)hash->bucket_count);
	hash->chains = bytes;
	return !bytes.failed && hash->bucket_count > 0;
}

/* The index after the last symbol of the bucket that starts with symbol `start`. */
static uint64_t bucket_end(const struct gnu_hash *hash, uint64_t start)
{
	struct cursor chain = cursor_at(hash->chains, 4 * (start - hash->first_symbol));
	uint64_t end = start;
	while (chain.left >= 4) {
		end++;
		if (cursor_u32(&chain) & 1)
			break;
	}
	return end;
}

static uint32_t gnu_hash_of(const char *name)
{
	uint32_t value = 5381;
	for (; *name; name++)
		value = value * 33 + (uint8_t)*name;
	return value;
}

/* The second word of a System V hash table is the number of all symbols. */
static uint32_t sysv_count(const struct symbol_table *table)
{
	return word_at(table->sysv_hash, 1);
}

struct symbol_table symbol_table_find(const struct elf_file *file)
{
	return (struct symbol_table){
		.word_size = file->word_size,
		.symbols = elf_tag_bytes(file, DT_SYMTAB),
		.strings = file->strings,
		.gnu_hash = elf_tag_bytes(file, DT_GNU_HASH),
		.sysv_hash = elf_tag_bytes(file, DT_HASH),
	};
}

static Elf64_Sym read_symbol(struct cursor *bytes, uint8_t word_size)
{
	if (word_size == 8) {
		Elf64_Sym symbol;
		cursor_copy(bytes, &symbol, sizeof symbol);
		return symbol;
	}
	Elf32_Sym narrow;
	cursor_copy(bytes, &narrow, sizeof narrow);
	return (Elf64_Sym){
		.st_name = narrow.st_name,
		.st_info = narrow.st_info,
		.st_shndx = narrow.st_shndx,
	};
}

bool symbol_table_get(const struct symbol_table *table, uint64_t index, struct elf_symbol *symbol)
{
	struct cursor bytes = cursor_at(table->symbols, index * ELF_SIZE_OF(table->word_size, Sym));
	Elf64_Sym entry = read_symbol(&bytes, table->word_size);
	const char *name = elf_string(table->strings, entry.st_name);
	*symbol = (struct elf_symbol){
		.name = name ? name : "",
		.is_defined = entry.st_shndx != SHN_UNDEF,
		.is_weak = ELF64_ST_BIND(entry.st_info) == STB_WEAK,
		.is_local = ELF64_ST_BIND(entry.st_info) == STB_LOCAL,
	};
	return !bytes.failed;
}

uint64_t symbol_table_count(const struct symbol_table *table)
{
	struct gnu_hash hash;
	if (sysv_count(table) || !parse_gnu_hash(table, &hash))
		return sysv_count(table);
	uint32_t last_start = 0;
	while (hash.buckets.left) {
		uint32_t start = cursor_u32(&hash.buckets);
		last_start = MAX(last_start, start);
	}
	if (last_start < hash.first_symbol)
		return hash.first_symbol;
	return bucket_end(&hash, last_start);
}

uint64_t symbol_table_imports_end(const struct symbol_table *table)
{
	struct gnu_hash hash;
	return parse_gnu_hash(table, &hash) ? hash.first_symbol : sysv_count(table);
}

static bool is_defined_between(const struct symbol_table *table, const char *name, uint64_t start,
			       uint64_t end)
{
	struct elf_symbol symbol;
	for (uint64_t i = start; i < end && symbol_table_get(table, i, &symbol); i++)
		if (symbol.is_defined && strcmp(symbol.name, name) == 0)
			return true;
	return false;
}

bool symbol_table_defines(const struct symbol_table *table, const char *name)
{
	struct gnu_hash hash;
	if (!parse_gnu_hash(table, &hash))
		return is_defined_between(table, name, 1, sysv_count(table));
	uint32_t start = word_at(hash.buckets, gnu_hash_of(name) % hash.bucket_count);
	if (start == 0 || start < hash.first_symbol)
		return false;
	return is_defined_between(table, name, start, bucket_end(&hash, start));
}
