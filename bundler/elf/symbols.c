#include "bundler/elf/symbols.h"

/* The section comes first, since the GNU hash table of a file that exports nothing does not tell
 * how many symbols it imports. */
static uint64_t count_symbols(const struct elf_file *file, const struct symbol_table *table)
{
	uint64_t address = elf_tag(file, DT_SYMTAB);
	for (size_t i = 1; i < file->section_count; i++) {
		Elf64_Shdr section = elf_section_at(file, i);
		if (section.sh_type == SHT_DYNSYM && section.sh_addr == address)
			return section.sh_size / ELF_SIZE_OF(file->word_size, Sym);
	}
	return symbol_table_count(table);
}

void elf_each_symbol(const struct elf_image *image, symbol_visitor *visit, void *context)
{
	const struct symbol_table table = symbol_table_find(&image->file);
	uint64_t count = count_symbols(&image->file, &table);
	/* A count that the segment has no room for is wrong, and would make other data symbols. */
	if (count > table.symbols.left / ELF_SIZE_OF(table.word_size, Sym))
		return;
	struct elf_symbol symbol;
	for (uint64_t i = 1; i < count && symbol_table_get(&table, i, &symbol); i++)
		if (!symbol.is_local && *symbol.name)
			visit(context, &symbol);
}
