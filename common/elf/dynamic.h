/* What a host's library needs and offers. The stub has no libelf, and wants only this much. */
#pragma once

#include "common/base/cursor.h"
#include "common/base/memory.h"

struct needed_version {
	const char *library;
	const char *version;
};

/* The strings point into the file. */
struct dynamic {
	string_list needs;
	const char *search_path; /* its RUNPATH or RPATH, or null */
	string_list versions; /* that it defines */
	VECTOR(struct needed_version) needed_versions;
	bool wide;
	struct cursor strings, symbols, gnu_hash, old_hash;
};

/* False unless `file` is a shared library for the ELF `machine`. */
bool dynamic_parse(struct cursor file, uint32_t machine, struct dynamic *dynamic);
void dynamic_free(struct dynamic *dynamic);
bool dynamic_defines(const struct dynamic *dynamic, const char *symbol);
/* Appends the symbols that it cannot do without. */
void dynamic_list_imports(const struct dynamic *dynamic, string_list *symbols);
