/* What a host's library needs in turn. The stub has no libelf, and wants only this much. */
#pragma once

#include "runtime/base/cursor.h"
#include "runtime/base/memory.h"

struct library_needs {
	string_list names;
	const char *search_path; /* its RUNPATH or RPATH, or null */
};

/* False unless `file` is a shared library for the ELF `machine`. The strings point into it. */
bool library_needs_parse(struct cursor file, uint32_t machine, struct library_needs *needs);
