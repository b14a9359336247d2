/* What all the processes of one source share: the search settings, and each file read once. */
#pragma once

#include "bundler/base/table.h"
#include "bundler/elf/facts.h"
#include "bundler/elf/image.h"
#include "bundler/elf/loader.h"
#include "bundler/source/source.h"

struct resolver {
	const struct source *source;
	source_path_list first_folders; /* -L */
	/* A library in one of these gets what it needs from there, before the system's. */
	source_path_list own_folders;
	source_path_list vendor_folders; /* those of them that are a prefix or an environment */
	source_path_list toolkit_cores; /* see toolkits.h */
	const char *library_path; /* the packer's LD_LIBRARY_PATH, or null */
	source_path_list
		configured_folders; /* of a root's ld.so.conf, since no ldconfig may have run */
	string_list host_libraries; /* names that are never searched for */
	struct table spares, traced; /* each a source_path_list, by name */
	struct table elf_files, elf_uses, loaders; /* by real path */
	struct table search_lists; /* see search.c */
	VECTOR(struct table *) tables; /* that lie in the pool, to be freed */
	struct mapping ld_cache;
	struct pool pool;
};

void resolver_init(struct resolver *resolver, const struct source *source);
void resolver_free(struct resolver *resolver);
/* Takes one -L. */
int resolver_add_folder(struct resolver *resolver, const char *given, struct error *err);

/* Opens a file as ELF. Returns -1 with errno set, to ENOEXEC if it is no ELF file. */
int open_elf_image(const struct source_path *path, struct elf_image *image);
/* Null with errno set as above. `path` may be null. */
const struct elf_facts *resolver_elf(struct resolver *resolver, const struct source_path *path);
/* Null if it is no loader that holdall knows. */
const struct loader_facts *resolver_loader(struct resolver *resolver,
					   const struct source_path *real);

/* Offers a library that will be in the bundle anyway, for needs that no search satisfies: a
 * wrapper script or the program itself may know where it is. */
void resolver_offer_spare(struct resolver *resolver, const char *name,
			  const struct source_path *path);
/* The paths offered under a name, or null. */
const source_path_list *resolver_spares(const struct resolver *resolver, const char *name);

/* Notes a library that a real run loaded. */
void resolver_note_traced(struct resolver *resolver, const struct source_path *path);
/* Null if the run loaded none of that name, or several. */
const struct source_path *resolver_traced(const struct resolver *resolver, const char *name);
