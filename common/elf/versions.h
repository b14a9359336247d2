/* The symbol versions, such as GLIBC_2.34, that an ELF file needs and defines.
 *
 * Each function appends to a list, and returns false if it meets a malformed record. The strings
 * point into the file. */
#pragma once

#include "common/base/memory.h"
#include "common/elf/file.h"

struct version_need {
	const char *library;
	const char *version;
	bool weak;
};
typedef VECTOR(struct version_need) version_need_list;

bool elf_list_needed_versions(const struct elf_file *file, version_need_list *needs);
/* The base version is the file's own name. No symbol has it, but the loader accepts it. */
bool elf_list_defined_versions(const struct elf_file *file, bool with_base, string_list *versions);

/* The record for a library that versions are needed from. */
struct version_source {
	Elf64_Verneed record;
	struct cursor place; /* from the record's start on */
};
typedef VECTOR(struct version_source) version_source_list;

bool elf_list_version_sources(const struct elf_file *file, version_source_list *sources);
