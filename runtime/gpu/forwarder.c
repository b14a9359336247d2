#include "runtime/gpu/forwarder.h"

#include "common/base/files.h"

#include <elf.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* Declares `file`, an ELF file of one word size with no code and no symbols. */
#define FORWARDER(bits, machine)                                                              \
	struct forwarder {                                                                    \
		Elf##bits##_Ehdr header;                                                      \
		Elf##bits##_Phdr segments[3];                                                 \
		Elf##bits##_Dyn dynamic[5];                                                   \
		Elf##bits##_Sym symbols[1];                                                   \
		uint32_t hash[4];                                                             \
		char strings[PATH_MAX];                                                       \
	} file = {                                                                            \
		.header = { .e_ident = { ELFMAG0, 'E', 'L', 'F', ELFCLASS##bits, ELFDATA2LSB, \
					 EV_CURRENT },                                        \
			    .e_type = ET_DYN,                                                 \
			    .e_machine = (uint16_t)machine,                                   \
			    .e_version = EV_CURRENT,                                          \
			    .e_phoff = sizeof file.header,                                    \
			    .e_ehsize = sizeof file.header,                                   \
			    .e_phentsize = sizeof *file.segments,                             \
			    .e_phnum = 3 },                                                   \
		.segments = { { .p_type = PT_LOAD,                                            \
				.p_flags = PF_R | PF_W,                                       \
				.p_filesz = sizeof file,                                      \
				.p_memsz = sizeof file,                                       \
				.p_align = 1 << 16 },                                         \
			      { .p_type = PT_DYNAMIC,                                         \
				.p_flags = PF_R | PF_W,                                       \
				.p_offset = AT(dynamic),                                      \
				.p_vaddr = AT(dynamic),                                       \
				.p_filesz = sizeof file.dynamic,                              \
				.p_memsz = sizeof file.dynamic },                             \
			      { .p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W } },           \
		.dynamic = { { DT_NEEDED, { 1 } },                                            \
			     { DT_STRTAB, { AT(strings) } },                                  \
			     { DT_SYMTAB, { AT(symbols) } },                                  \
			     { DT_HASH, { AT(hash) } } },                                     \
		.hash = { 1, 1 },                                                             \
	}
#define AT(member) offsetof(struct forwarder, member)

static int write_if_changed(const char *path, const void *data, size_t size)
{
	cleanup(mapping_close) struct mapping old = { 0 };
	if (mapping_open(path, &old) == 0 && old.size == size && memcmp(old.data, data, size) == 0)
		return 0;
	return replace_file(path, data, size, 0555);
}

int forwarder_write(const char *path, uint32_t machine, const char *target)
{
	if (machine == EM_386) {
		FORWARDER(32, machine);
		snprintf(file.strings + 1, sizeof file.strings - 1, "%s", target);
		return write_if_changed(path, &file, sizeof file);
	}
	FORWARDER(64, machine);
	snprintf(file.strings + 1, sizeof file.strings - 1, "%s", target);
	return write_if_changed(path, &file, sizeof file);
}
