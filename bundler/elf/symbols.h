/* The dynamic symbols of an ELF file. */
#pragma once

#include "bundler/elf/image.h"

struct elf_symbol {
	const char *name; /* valid while the image is open */
	bool is_defined;
	bool is_weak;
};
typedef void symbol_visitor(void *context, const struct elf_symbol *symbol);

/* Visits those that other files can bind to, and those that this one asks for. */
void elf_each_symbol(struct elf_image *image, symbol_visitor *visit, void *context);
