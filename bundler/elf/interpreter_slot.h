#pragma once

#include "bundler/elf/image.h"
#include "common/format/manifest.h"

/* Chooses where in a dynamic program the shim's path will go. The slot's entries are unset. */
struct slot interpreter_slot_find(const struct elf_image *image);
