/* Finds calls of dlopen with RTLD_DEEPBIND in machine code. */
#pragma once

#include "common/elf/file.h"

/* It reads x86-64 only, and sees only a flag that is a constant shortly before the call. */
bool elf_opens_with_deep_binding(const struct elf_file *file);
