#include "runtime/gpu/named_libraries.h"

#include "common/base/text.h"
#include "common/elf/file.h"

#include <ctype.h>
#include <string.h>

static bool is_name_character(char character)
{
	return isalnum((unsigned char)character) || (character && strchr("._+-", character));
}

static bool opens_libraries(const struct library *library)
{
	cleanup_vector string_list imports = { 0 };
	dynamic_list_imports(&library->dynamic, &imports);
	return string_list_has(&imports, "dlopen") || string_list_has(&imports, "dlmopen");
}

void library_list_named(const struct library *library, string_list *names)
{
	struct elf_file file = elf_file_parse(
		(struct cursor){ .at = library->file.data, .left = library->file.size });
	Elf64_Shdr section;
	if (!opens_libraries(library) || !elf_find_section(&file, ".rodata", &section))
		return;
	const char *start = (const char *)library->file.data + section.sh_offset;
	const char *end = start + section.sh_size;
	for (const char *at = start; (at = memmem(at, (size_t)(end - at), ".so", 3));) {
		const char *name = at;
		while (name > start && is_name_character(name[-1]))
			name--;
		while (at < end && is_name_character(*at))
			at++;
		bool is_whole = (name == start || name[-1] == '\0') && at < end && *at == '\0';
		if (is_whole && text_after(name, "lib"))
			string_list_add_once(names, name);
	}
}
