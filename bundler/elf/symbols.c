#include "bundler/elf/symbols.h"

#include <sys/param.h>

static const uint32_t *words_at(struct elf_image *image, uint64_t address, uint64_t count)
{
	const Elf_Data *data = elf_image_data(image, address, count, ELF_T_WORD, NULL);
	return data ? data->d_buf : NULL;
}

/* The table ends with the chain that starts last. */
static uint64_t count_by_gnu_hash(struct elf_image *image, uint64_t address)
{
	const uint32_t *header = words_at(image, address, 4);
	if (!header)
		return 0;
	address += 16 + header[2] * gelf_fsize(image->elf, ELF_T_ADDR, 1, EV_CURRENT);
	const uint32_t *buckets = words_at(image, address, header[0]);
	uint64_t last = 0;
	for (uint32_t i = 0; buckets && i < header[0]; i++)
		last = MAX(last, buckets[i]);
	if (last < header[1])
		return header[1];
	enum { LONGEST_CHAIN = 4096 };
	for (int i = 0; i < LONGEST_CHAIN; i++, last++) {
		const uint32_t *link =
			words_at(image, address + 4 * (header[0] + last - header[1]), 1);
		if (!link || (*link & 1))
			break;
	}
	return last + 1;
}

/* A GNU hash table of a file that exports nothing does not tell, so the section comes first. */
static uint64_t count_symbols(struct elf_image *image)
{
	GElf_Shdr section;
	for (Elf_Scn *at = NULL; (at = elf_nextscn(image->elf, at)) && gelf_getshdr(at, &section);)
		if (section.sh_type == SHT_DYNSYM &&
		    section.sh_addr == elf_image_tag(image, DT_SYMTAB))
			return section.sh_size / gelf_fsize(image->elf, ELF_T_SYM, 1, EV_CURRENT);
	uint64_t old_hash = elf_image_tag(image, DT_HASH),
		 gnu_hash = elf_image_tag(image, DT_GNU_HASH);
	const uint32_t *header = old_hash ? words_at(image, old_hash, 2) : NULL;
	if (header)
		return header[1];
	return gnu_hash ? count_by_gnu_hash(image, gnu_hash) : 0;
}

void elf_each_symbol(struct elf_image *image, symbol_visitor *visit, void *context)
{
	uint64_t address = elf_image_tag(image, DT_SYMTAB);
	Elf_Data *table =
		address ? elf_image_data(image, address, count_symbols(image), ELF_T_SYM, NULL) :
			  NULL;
	GElf_Sym symbol;
	for (int i = 1; table && gelf_getsym(table, i, &symbol); i++)
		if (GELF_ST_BIND(symbol.st_info) != STB_LOCAL && symbol.st_name)
			visit(context,
			      &(struct elf_symbol){ elf_image_string(image, symbol.st_name),
						    symbol.st_shndx != SHN_UNDEF,
						    GELF_ST_BIND(symbol.st_info) == STB_WEAK });
}
