/* What the resolver and the repairs need to know of an ELF file. */
#pragma once

#include "bundler/elf/image.h"
#include "common/elf/versions.h"

struct elf_need {
	const char *name;
	int64_t tag; /* DT_NEEDED, DT_FILTER or DT_AUXILIARY */
};

struct elf_facts {
	const char *defect; /* see struct elf_file */
	bool is_truncated;
	uint16_t machine;
	uint16_t type;
	uint8_t word_size;
	bool little_endian;
	bool is_pie;
	bool has_entry_point;
	bool lacks_its_end; /* the section headers are cut off, but all that is loaded is there */
	bool no_default_folders;
	bool binds_now;
	bool has_constructors; /* beyond what the compiler gives every file; true if in doubt */
	bool wants_executable_stack;
	uint64_t stack_flags_at; /* the offset of PT_GNU_STACK's flags; 0 if it has none */
	uint32_t least_kernel; /* a byte for each part of the version */
	uint8_t processor_level; /* 3 for x86-64-v3 */
	const char *interpreter; /* null also for a library whose PT_INTERP holds no name */
	const char *soname;
	const char *rpath; /* null if the file has a RUNPATH too: loaders ignore it then */
	const char *runpath;
	VECTOR(struct elf_need) needs;
	version_need_list version_needs;
	string_list versions; /* that it defines */
};

/* The facts live as long as `pool`. */
NEVER_NULL const struct elf_facts *elf_facts_read(const struct elf_image *image, struct pool *pool);

/* Whether holdall knows this file's machine. embedded_runtime decides whether it has a runtime. */
bool elf_is_supported(const struct elf_facts *elf);
bool elf_same_machine(const struct elf_facts *a, const struct elf_facts *b);
/* Such as "AArch64", for any machine. */
const char *elf_machine_text(const struct elf_facts *elf);
/* Some libraries can be run too; they count as libraries. */
bool elf_is_library(const struct elf_facts *elf);
bool elf_is_musl_program(const struct elf_facts *elf);

/* Whether a dynamic entry with this tag names a library to load. */
bool elf_tag_is_need(int64_t tag);
