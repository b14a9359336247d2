/* The result of gathering: which of the source's files a bundle holds, and why. */
#pragma once

#include "bundler/gather/exclusions.h"
#include "bundler/gather/wants.h"
#include "bundler/packages/packages.h"

/* A file, a link, or a folder without what is in it. */
struct gathered_file {
	const struct source_path *place;
	const struct file_reason *reason; /* the first that was given */
	enum role role;
	bool is_served_later;
	struct source_status status; /* when it was taken, to notice a change under the packer */
};

struct gathering {
	const struct request *request;
	const struct source *source;
	/* With a lock file of the first format: the tree paths that it lists, as keys and as
	 * values. Else null. */
	const struct table *locked_paths;
	/* These two remember what they have read of the source. take.c also tells the resolver
	 * where else to search. */
	struct resolver *resolver;
	struct packages *packages;
	struct placement placement;
	struct exclusions exclusions;

	VECTOR(struct gathered_file *) files; /* in the order taken */
	struct table files_by_place;
	/* The programs, scripts and libraries among them, and wanted sonames, each as it was
	 * wanted. */
	want_list code;
	source_path_list program_names; /* the paths, links too, by which programs were asked for */
	source_path_list added_folders; /* the real paths of those that --add named */
	source_path_list outward_links; /* links in added folders that were not followed */
	VECTOR(struct part) parts; /* a file comes again each time that its role rises */
	source_path_list served_later;
	struct table left_out; /* the keys of facts.left_out */
	struct table role_by_package;
	struct table process_by_program;
	struct facts facts;
	struct pool pool;
};

void gathering_free(struct gathering *gathering);

/* Null if it is not taken. `place` may be null. */
const struct gathered_file *gathering_find(const struct gathering *gathering,
					   const struct source_path *place);
/* Where a path whose folder is real lies in the tree. */
NEVER_NULL const char *gathering_tree_path(const struct gathering *gathering,
					   const struct source_path *place);

/* The real path of the folder that was given as the program, or null. */
const struct source_path *gathering_whole_folder(const struct gathering *gathering);
/* Whether files are taken by package and by mention. */
bool gathering_is_thorough(const struct gathering *gathering);
/* Whether it lies in a vendor's prefix or folder. */
bool gathering_is_in_vendor_folder(const struct gathering *gathering,
				   const struct source_path *path);
/* Whether it lies in an environment that is packed whole. */
bool gathering_is_in_environment(const struct gathering *gathering, const struct source_path *path);
/* Whether `locked_paths` has this file. */
bool gathering_is_locked(const struct gathering *gathering, const struct source_path *place);
enum role gathering_role_of(const struct gathering *gathering,
			    const struct installed_package *package);

/* The main program's ELF machine. */
uint32_t gathering_machine(const struct gathering *gathering);
/* Whether a file is for the kind of host that a bundle for `machine` runs on. */
bool machine_can_run(uint32_t machine, const struct elf_facts *elf);
NEVER_NULL struct process *gathering_main_process(const struct gathering *gathering);
/* The process into which plug-ins for that kind of machine are loaded, or null. */
struct process *gathering_plugin_host(const struct gathering *gathering,
				      const struct elf_facts *elf);

/* The host's drivers that the bundle may load. They are for one machine: the first that asks. */
struct drivers gathering_drivers(const struct gathering *gathering);
/* Whether it may load libraries from the host: drivers, or those of --host-lib. */
bool gathering_takes_from_host(const struct gathering *gathering);
