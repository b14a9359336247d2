/* Maps the bundled loader as the kernel would have mapped the host's. */
#pragma once

#include "runtime/shim/system.h"

struct loader {
	word base;
	word entry;
	ELF(Dyn) *dynamic;
	word dynamic_count;
	word relro_start, relro_end;
};

void loader_map(const char *path, word page_size, struct loader *loader);

/* Has glibc's loader call `function` as its own constructor, which runs before that of any
 * library that links libc. Does nothing if the loader has no room for one. */
void loader_set_constructor(const struct loader *loader, void (*function)(void));

/* The loader takes its name from the program's original PT_INTERP, where debuggers would find
 * the host's file. This corrects its entry in the list that `program_dynamic` leads to. */
void loader_correct_name(const struct loader *loader, const ELF(Dyn) *program_dynamic,
			 const char *path);
