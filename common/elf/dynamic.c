#include "common/elf/dynamic.h"

#include "common/system/machines.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

struct image {
	struct cursor file;
	bool wide;
};

#define SIZE_OF(image, type) ((image)->wide ? sizeof(Elf64_##type) : sizeof(Elf32_##type))
#define FIELD(image, bytes, type, field)                                 \
	((image)->wide ? number_at(bytes, offsetof(Elf64_##type, field), \
				   sizeof((Elf64_##type){ 0 }.field)) :  \
			 number_at(bytes, offsetof(Elf32_##type, field), \
				   sizeof((Elf32_##type){ 0 }.field)))

static uint64_t number_at(struct cursor bytes, size_t offset, size_t size)
{
	bytes = cursor_at(bytes, offset);
	return cursor_number(&bytes, size);
}

/* The file from the first segment of a type on; of PT_LOAD, from `address` on. */
static struct cursor find_segment(const struct image *image, uint32_t type, uint64_t address)
{
	struct cursor headers = cursor_at(image->file, FIELD(image, image->file, Ehdr, e_phoff));
	for (uint64_t left = FIELD(image, image->file, Ehdr, e_phnum); left > 0; left--) {
		struct cursor header = cursor_take(&headers, SIZE_OF(image, Phdr));
		uint64_t into = type == PT_LOAD ? address - FIELD(image, header, Phdr, p_vaddr) : 0;
		if (FIELD(image, header, Phdr, p_type) == type &&
		    into < FIELD(image, header, Phdr, p_filesz))
			return cursor_at(image->file, FIELD(image, header, Phdr, p_offset) + into);
	}
	return (struct cursor){ .failed = true };
}

static uint64_t next_tag(const struct image *image, struct cursor *dynamic, uint64_t *value)
{
	struct cursor entry = cursor_take(dynamic, SIZE_OF(image, Dyn));
	*value = FIELD(image, entry, Dyn, d_un);
	return FIELD(image, entry, Dyn, d_tag);
}

/* What a tag's address leads to. */
static struct cursor find_table(const struct image *image, uint64_t wanted)
{
	struct cursor entries = find_segment(image, PT_DYNAMIC, 0);
	for (uint64_t tag, value; (tag = next_tag(image, &entries, &value)) != DT_NULL;)
		if (tag == wanted)
			return find_segment(image, PT_LOAD, value);
	return (struct cursor){ .failed = true };
}

static const char *string_at(const struct dynamic *dynamic, uint64_t index)
{
	struct cursor text = cursor_at(dynamic->strings, index);
	return cursor_string(&text);
}

/* Version records have one layout for both word sizes. */
#define VERSION_FIELD(bytes, type, field) \
	number_at(bytes, offsetof(Elf64_##type, field), sizeof((Elf64_##type){ 0 }.field))

static struct cursor next_record(struct cursor record, uint64_t distance)
{
	return distance ? cursor_at(record, distance) : (struct cursor){ 0 };
}

static void read_versions(const struct image *image, struct dynamic *dynamic)
{
	enum { MOST = 4096 };
	for (struct cursor at = find_table(image, DT_VERDEF);
	     at.left && dynamic->versions.count < MOST;
	     at = next_record(at, VERSION_FIELD(at, Verdef, vd_next))) {
		struct cursor name = cursor_at(at, VERSION_FIELD(at, Verdef, vd_aux));
		if (!(VERSION_FIELD(at, Verdef, vd_flags) & VER_FLG_BASE))
			vector_push(&dynamic->versions,
				    string_at(dynamic, VERSION_FIELD(name, Verdaux, vda_name)));
	}
	for (struct cursor at = find_table(image, DT_VERNEED); at.left;
	     at = next_record(at, VERSION_FIELD(at, Verneed, vn_next)))
		for (struct cursor item = cursor_at(at, VERSION_FIELD(at, Verneed, vn_aux));
		     item.left && dynamic->needed_versions.count < MOST;
		     item = next_record(item, VERSION_FIELD(item, Vernaux, vna_next)))
			vector_push(&dynamic->needed_versions,
				    (struct needed_version){
					    string_at(dynamic, VERSION_FIELD(at, Verneed, vn_file)),
					    string_at(dynamic,
						      VERSION_FIELD(item, Vernaux, vna_name)) });
}

bool dynamic_parse(struct cursor file, uint32_t machine, struct dynamic *dynamic)
{
	if (file.left < EI_NIDENT || memcmp(file.at, ELFMAG, SELFMAG) != 0)
		return false;
	const struct image image = { file, file.at[EI_CLASS] == ELFCLASS64 };
	if (FIELD(&image, file, Ehdr, e_type) != ET_DYN ||
	    FIELD(&image, file, Ehdr, e_machine) != machine ||
	    image.wide != (machine_find(machine)->word_size == 8))
		return false;

	*dynamic = (struct dynamic){ .wide = image.wide,
				     .strings = find_table(&image, DT_STRTAB),
				     .symbols = find_table(&image, DT_SYMTAB),
				     .gnu_hash = find_table(&image, DT_GNU_HASH),
				     .old_hash = find_table(&image, DT_HASH) };
	struct cursor entries = find_segment(&image, PT_DYNAMIC, 0);
	for (uint64_t tag, value; (tag = next_tag(&image, &entries, &value)) != DT_NULL;) {
		if (tag == DT_NEEDED || tag == DT_FILTER)
			vector_push(&dynamic->needs, string_at(dynamic, value));
		else if (tag == DT_RUNPATH || (tag == DT_RPATH && !dynamic->search_path))
			dynamic->search_path = string_at(dynamic, value);
	}
	read_versions(&image, dynamic);
	return true;
}

void dynamic_free(struct dynamic *dynamic)
{
	free(dynamic->needs.items);
	free(dynamic->versions.items);
	free(dynamic->needed_versions.items);
	*dynamic = (struct dynamic){ 0 };
}

struct symbol {
	const char *name; /* null past the file's end */
	bool is_defined, is_weak;
};

static struct symbol symbol_at(const struct dynamic *dynamic, uint64_t index)
{
	struct cursor entry = cursor_at(dynamic->symbols, index * SIZE_OF(dynamic, Sym));
	return (struct symbol){ entry.left ?
					string_at(dynamic, FIELD(dynamic, entry, Sym, st_name)) :
					NULL,
				FIELD(dynamic, entry, Sym, st_shndx) != SHN_UNDEF,
				ELF64_ST_BIND(FIELD(dynamic, entry, Sym, st_info)) == STB_WEAK };
}

static uint64_t word_at(struct cursor table, uint64_t index)
{
	return number_at(table, 4 * index, 4);
}

bool dynamic_defines(const struct dynamic *dynamic, const char *name)
{
	struct cursor table = dynamic->gnu_hash;
	uint64_t buckets = word_at(table, 0), index = 1, end = word_at(dynamic->old_hash, 1),
		 chain = 0;
	if (buckets) {
		uint32_t hash = 5381;
		for (const char *at = name; *at; at++)
			hash = hash * 33 + (uint8_t)*at;
		uint64_t first_bucket = 4 + word_at(table, 2) * (dynamic->wide ? 2 : 1);
		chain = first_bucket + buckets - word_at(table, 1);
		index = word_at(table, first_bucket + hash % buckets);
		end = index ? UINT32_MAX : 0;
	}
	for (struct symbol symbol; index < end && (symbol = symbol_at(dynamic, index)).name;
	     index++) {
		if (symbol.is_defined && strcmp(symbol.name, name) == 0)
			return true;
		if (buckets && (word_at(table, chain + index) & 1))
			break;
	}
	return false;
}

void dynamic_list_imports(const struct dynamic *dynamic, string_list *symbols)
{
	/* The GNU table starts after the undefined symbols; the old one counts all. */
	uint64_t end = word_at(dynamic->gnu_hash, 1) ?: word_at(dynamic->old_hash, 1);
	struct symbol symbol;
	for (uint64_t index = 1; index < end && (symbol = symbol_at(dynamic, index)).name; index++)
		if (!symbol.is_defined && !symbol.is_weak)
			vector_push(symbols, symbol.name);
}
