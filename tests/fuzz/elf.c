/* All that is read from an ELF file, by the packer and by the stub. */
#include "tests/fuzz/target.h"

#include "bundler/elf/dynamic_section.h"
#include "bundler/elf/facts.h"
#include "bundler/elf/fatbin.h"
#include "bundler/elf/interpreter_slot.h"
#include "bundler/elf/loader.h"
#include "bundler/elf/symbols.h"
#include "common/elf/dynamic.h"

#include <string.h>

static void measure(void *total, const struct elf_symbol *symbol)
{
	*(size_t *)total += strlen(symbol->name);
}

static void check_repair(const struct elf_image *image, struct pool *pool)
{
	struct edits *edits = edits_new(pool);
	vector_push(&edits->new_needs, "greet");
	dynamic_section_repair(image, 1, DT_RPATH, edits);
	vector_each (patch, &edits->patches)
		if (cursor_slice(image->file.bytes, patch->offset, patch->size).failed)
			abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct cursor file = { .at = data, .left = size };
	cleanup(pool_free) struct pool pool = { 0 };
	/* Not elf_image_open: ASan would not see a read past the end of a mapping. */
	cleanup(elf_image_close) struct elf_image image = {
		.fd = file_of(data, size),
		.file = elf_file_parse(file),
	};
	const struct elf_facts *facts = elf_facts_read(&image, &pool);
	if (!facts->defect && elf_is_supported(facts)) {
		struct cuda_file code = { 0 };
		elf_each_symbol(&image, measure, &(size_t){ 0 });
		if (facts->interpreter)
			interpreter_slot_find(&image);
		fatbin_read(&image, &code);
		free(code.targets.items);
		check_repair(&image, &pool);
	}
	loader_facts_read(file, &pool);

	cleanup(dynamic_free) struct dynamic dynamic = { 0 };
	cleanup_vector string_list imports = { 0 };
	if (dynamic_parse(file, facts->machine, &dynamic)) {
		dynamic_list_imports(&dynamic, &imports);
		dynamic_defines(&dynamic, imports.count ? imports.items[0] : "greet");
	}
	return 0;
}
