#include "common/elf/dynamic.h"

#include "common/base/text.h"
#include "common/system/machines.h"

#include <ctype.h>
#include <stdlib.h>

static bool is_library_for(const struct elf_file *file, uint32_t number)
{
	const struct machine *machine = machine_find(number);
	return machine && !file->defect && file->little_endian && file->header.e_type == ET_DYN &&
	       file->header.e_machine == number && file->word_size == machine->word_size;
}

static bool read_names(const struct elf_file *file, struct dynamic *dynamic)
{
	for (size_t i = 0; i < file->dynamic_count; i++) {
		Elf64_Dyn entry = elf_dynamic_at(file, i);
		bool is_need = entry.d_tag == DT_NEEDED || entry.d_tag == DT_FILTER;
		/* A RUNPATH wins over an RPATH, whichever comes first. */
		bool is_search_path = entry.d_tag == DT_RUNPATH ||
				      (entry.d_tag == DT_RPATH && !dynamic->search_path);
		if (!is_need && !is_search_path)
			continue;
		const char *text = elf_string(file->strings, entry.d_un.d_val);
		if (!text)
			return false;
		if (is_need)
			vector_push(&dynamic->needs, text);
		else
			dynamic->search_path = text;
	}
	return true;
}

bool dynamic_parse(struct cursor bytes, uint32_t machine, struct dynamic *dynamic)
{
	const struct elf_file file = elf_file_parse(bytes);
	if (!is_library_for(&file, machine))
		return false;
	*dynamic = (struct dynamic){ .symbols = symbol_table_find(&file) };
	if (read_names(&file, dynamic) &&
	    elf_list_defined_versions(&file, false, &dynamic->versions) &&
	    elf_list_needed_versions(&file, &dynamic->needed_versions))
		return true;
	dynamic_free(dynamic);
	return false;
}

void dynamic_free(struct dynamic *dynamic)
{
	free(dynamic->needs.items);
	free(dynamic->versions.items);
	free(dynamic->needed_versions.items);
	*dynamic = (struct dynamic){ 0 };
}

bool dynamic_defines(const struct dynamic *dynamic, const char *symbol)
{
	return symbol_table_defines(&dynamic->symbols, symbol);
}

void dynamic_list_imports(const struct dynamic *dynamic, string_list *symbols)
{
	uint64_t end = symbol_table_imports_end(&dynamic->symbols);
	struct elf_symbol symbol;
	for (uint64_t i = 1; i < end && symbol_table_get(&dynamic->symbols, i, &symbol); i++)
		if (!symbol.is_defined && !symbol.is_weak)
			vector_push(symbols, symbol.name);
}

const char *after_origin(const char *path)
{
	const char *rest = text_after(path, "$ORIGIN");
	if (!rest)
		return text_after(path, "${ORIGIN}");
	bool is_longer_name = isalnum((unsigned char)*rest) || *rest == '_';
	return is_longer_name ? NULL : rest;
}
