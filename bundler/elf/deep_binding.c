#include "bundler/elf/deep_binding.h"

#include "common/base/text.h"
#include "common/elf/symbol_table.h"

#include <dlfcn.h>
#include <string.h>

/* Instructions, by their first byte. Each is followed by four bytes of operand. */
enum { MOVE_TO_FIRST_REGISTER = 0xb8, REGISTER_COUNT = 8, CALL = 0xe8, JUMP = 0xe9, LENGTH = 5 };
/* `jmp *SLOT(%rip)`, which each entry of the PLT has within its first bytes. */
#define JUMP_THROUGH_SLOT "\xff\x25"
enum { PLT_ENTRY_SIZE = 16, MOST_BYTES_BEFORE_CALL = 40 };
/* glibc's RTLD_DEEPBIND, which musl lacks. */
enum { DEEP_BINDING = 8 };

/* The address of dlopen's slot in the GOT, or 0. */
static uint64_t find_slot(const struct elf_file *file)
{
	struct symbol_table symbols = symbol_table_find(file);
	struct cursor table = elf_tag_bytes(file, DT_JMPREL);
	struct cursor relocations = cursor_take(&table, elf_tag(file, DT_PLTRELSZ));
	while (relocations.left && !relocations.failed) {
		uint64_t slot = cursor_u64(&relocations);
		uint64_t index = ELF64_R_SYM(cursor_u64(&relocations));
		cursor_u64(&relocations);
		struct elf_symbol symbol;
		if (symbol_table_get(&symbols, index, &symbol) && text_equal(symbol.name, "dlopen"))
			return slot;
	}
	return 0;
}

/* Where the distance at `address` leads. It counts from its own end. */
static uint64_t follow_distance(const struct elf_file *file, uint64_t address)
{
	struct cursor bytes = elf_bytes_at(file, address);
	return address + sizeof(int32_t) + (uint64_t)(int32_t)cursor_u32(&bytes);
}

static bool is_entry_for(const struct elf_file *file, uint64_t address, uint64_t slot)
{
	struct cursor entry = elf_bytes_at(file, address);
	if (entry.failed || entry.left < PLT_ENTRY_SIZE)
		return false;
	const uint8_t *jump = memmem(entry.at, PLT_ENTRY_SIZE / 2, JUMP_THROUGH_SLOT, 2);
	return jump && follow_distance(file, address + (uint64_t)(jump - entry.at) + 2) == slot;
}

static bool moves_deep_flags(const uint8_t *code)
{
	if ((uint8_t)(code[0] - MOVE_TO_FIRST_REGISTER) >= REGISTER_COUNT)
		return false;
	struct cursor operand = { .at = code + 1, .left = sizeof(uint32_t) };
	uint32_t flags = cursor_u32(&operand) & ~(uint32_t)(RTLD_GLOBAL | RTLD_NODELETE);
	return flags == (DEEP_BINDING | RTLD_LAZY) || flags == (DEEP_BINDING | RTLD_NOW);
}

bool elf_opens_with_deep_binding(const struct elf_file *file)
{
	Elf64_Shdr text;
	uint64_t slot = file->header.e_machine == EM_X86_64 ? find_slot(file) : 0;
	if (!slot || !elf_find_section(file, ".text", &text))
		return false;
	const uint8_t *code = file->bytes.at + text.sh_offset;
	for (uint64_t move = 0; move + LENGTH <= text.sh_size; move++) {
		if (!moves_deep_flags(code + move))
			continue;
		for (uint64_t at = move + LENGTH;
		     at < move + MOST_BYTES_BEFORE_CALL && at < text.sh_size; at++)
			if ((code[at] == CALL || code[at] == JUMP) &&
			    is_entry_for(file, follow_distance(file, text.sh_addr + at + 1), slot))
				return true;
	}
	return false;
}
