/* The launch record: all that a repeat start needs. Paths are relative to the tree. */
#pragma once

#include "common/format/cuda_code.h"
#include "common/format/records.h"
#include "common/system/driver_names.h"
#include "common/system/machines.h"

enum command_flag {
	/* argv[0] is the program's own path, not the name that the bundle was called by. */
	COMMAND_OWN_ARGV0 = 1,
	/* The last part of argv[0] is a name that the program knows, or that of the caller's link.
	 */
	COMMAND_NAMED_ARGV0 = 2,
};

/* One way to start the bundle. The first is the default. */
struct command {
	const char *name;
	const char *program;
	uint32_t flags;
	string_list arguments; /* templates: see common/format/template.h */
	string_list default_arguments; /* likewise; they follow if the caller gives none */
	string_list other_names; /* that the program was installed under */
	string_list dropped_variables; /* names of the caller's that it does not get */
};

struct host_library {
	const char *name;
	uint32_t machine; /* as in an ELF header */
	bool needed_at_start;
};

/* A file without which the program cannot start. */
struct vital_file {
	const char *path;
	uint64_t size;
};

enum demand_flag {
	DEMAND_VSYSCALL = 1,
	DEMAND_VSYSCALL_PERHAPS = 2, /* the libc uses the page, but the program is not known to */
	DEMAND_SMALL_INODES = 4,
};

/* What the main program asks of the kernel and the processor. */
struct demands {
	uint32_t flags;
	uint32_t kernel; /* a byte for each part of the version */
	uint32_t processor_level; /* 3 for x86-64-v3 */
};

/* A library of the bundle that the host's libraries must share. */
struct own_library {
	const char *name;
	const char *path;
	bool found_by_rpath; /* so that no library path can put another in its place */
};

/* The host's device drivers that the bundle may load. */
struct drivers {
	uint32_t machine;
	uint32_t kinds;
	bool has_probe;
	bool requires_gpu;
};

/* A packed path that --paths mount shows at its original place. */
struct mount {
	const char *place; /* relative to "/" */
	const char *path;
	bool yields_to_host; /* the host's own stays, if it has one */
};
typedef VECTOR(struct mount) mount_list;

struct launch {
	const char *name;
	const char *packer_version;
	struct demands demands;
	uint32_t machine;
	VECTOR(struct command) commands;
	string_list variables; /* KEY=template */
	string_list file_variables; /* KEY=PATH:PATH, for the first that exists, if KEY is unset */
	VECTOR(struct host_library) host_libraries;
	VECTOR(struct own_library) own_libraries;
	struct drivers drivers;
	cuda_file_list cuda_files;
	bool is_sandboxed;
	string_list grants; /* words of --allow, as templates */
	string_list writable_paths; /* of which each user gets a copy */
	bool has_mount_namespace;
	mount_list mounts;
	VECTOR(struct vital_file) vital_files;
};

/* The strings in `launch` point into `records`. Free it even after a failure. */
int launch_parse(struct cursor records, struct launch *launch, struct error *err);
void launch_free(struct launch *launch);
/* Null if there is none of that name. */
const struct command *launch_find_command(const struct launch *launch, const char *name);

const struct own_library *launch_find_own_library(const struct launch *launch, const char *name);