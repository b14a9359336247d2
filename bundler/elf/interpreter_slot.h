/* Finds room in a program for the path of the shim, which becomes its PT_INTERP. */
#pragma once

#include "bundler/elf/image.h"
#include "common/format/manifest.h"

/* The program must have a PT_INTERP. The slot's `entry` and `interpreter` are left unset. */
struct slot interpreter_slot_find(const struct elf_image *image);
