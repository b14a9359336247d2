/* What an ELF file asks for beyond its libraries: symbols and the GPU. Each file is read once. */
#pragma once

#include "bundler/resolve/resolver.h"
#include "common/format/cuda_code.h"

struct elf_uses {
	string_list imports;
	/* Whether it holds GPU code or is CUDA's runtime. If so, `cuda` has its version and
	 * targets. */
	bool has_cuda;
	struct cuda_file cuda;
	bool names_cuda_driver; /* to load it at run time */
	bool names_verbs; /* likewise libibverbs, as NCCL does, also where it is linked statically
			   */
	bool has_driver_entry_point;
};

/* Patterns of the imports by which a file starts other programs. Null ends the list. */
extern const char *const starting_functions[];

/* For a real path. A file that is not ELF uses nothing. */
NEVER_NULL const struct elf_uses *resolver_uses(struct resolver *resolver,
						const struct source_path *real);

/* The `enum driver_kind` of a library that is part of a driver; 0 for any other file, even if its
 * name looks like a driver's. */
uint32_t resolver_driver_kind(struct resolver *resolver, const struct source_path *path);
