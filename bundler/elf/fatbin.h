/* Reads the GPU code that nvcc puts into a file. NVIDIA does not document the entries, so
 * anything unexpected leaves the file's targets unknown. */
#pragma once

#include "bundler/elf/image.h"
#include "common/format/cuda_code.h"

/* Fills in the version and the targets. False if the file has no fat binary. */
bool fatbin_read(const struct elf_image *image, struct cuda_file *file);
/* The same for the section's bytes, wherever they lie. */
void fatbin_read_range(int fd, uint64_t at, uint64_t size, struct cuda_file *file);
