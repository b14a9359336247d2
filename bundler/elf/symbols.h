/* The dynamic symbols of an ELF file. */
#pragma once

#include "bundler/elf/image.h"
#include "common/elf/symbol_table.h"

/* The symbol's name is valid while the image is open. */
typedef void symbol_visitor(void *context, const struct elf_symbol *symbol);

/* Visits those that other files can bind to, and those that this one asks for. */
void elf_each_symbol(const struct elf_image *image, symbol_visitor *visit, void *context);
