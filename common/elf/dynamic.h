/* What a shared library needs and offers, as far as the search for a host's libraries asks. */
#pragma once

#include "common/elf/symbol_table.h"
#include "common/elf/versions.h"

/* The strings point into the file. */
struct dynamic {
	string_list needs;
	const char *search_path; /* its RUNPATH or RPATH, or null */
	string_list versions; /* that it defines */
	version_need_list needed_versions;
	struct symbol_table symbols;
};

/* False, with nothing to free, unless `bytes` is a sound shared library for the ELF `machine`. */
bool dynamic_parse(struct cursor bytes, uint32_t machine, struct dynamic *dynamic);
void dynamic_free(struct dynamic *dynamic);
bool dynamic_defines(const struct dynamic *dynamic, const char *symbol);
/* Appends the symbols that it cannot do without. */
void dynamic_list_imports(const struct dynamic *dynamic, string_list *symbols);

/* What follows $ORIGIN at the start of a path, or null. */
const char *after_origin(const char *path);
