/* From a request to all that the writer needs: the tree's contents and the launch record. */
#pragma once

#include "bundler/plan/redirects.h"
#include "bundler/resolve/process.h"
#include "bundler/source/root.h"
#include "common/format/launch.h"

/* A program, script or library in the tree, or a library's name, whose needs are still to be met.
 */
struct pending {
	const char *name; /* a path in the source, or a soname */
	struct why *why;
	bool by_name; /* the program may ask for it by its bare name */
	bool by_rule; /* nobody asked for it: needs that cannot be met are no error */
	bool is_command;
	enum reach reach;
	const string_list *skip; /* patterns to leave out while it is added; may be null */
	const struct process
		*process; /* whose kind of machine a soname is for; null for the main one */
};

struct plan {
	const struct request *request;
	struct root root;
	struct source source;
	struct resolver resolver;
	struct contents contents;
	struct launch launch;
	struct redirects redirects;

	VECTOR(struct process *) processes; /* one for each program, the main one first */
	VECTOR(struct pending) pending;
	string_list added_folders; /* real paths that --add named */
	string_list added_libraries; /* that --add named, or that lie right in such a folder */
	string_list program_names; /* the paths, links too, by which programs were asked for */
	string_list command_paths; /* one for each of the launch record's commands */
	string_list outward_links; /* links in added folders that were not followed */
	uint32_t met_drivers; /* the kinds of driver that were left out of a trace or an addition */
	struct stat output; /* of the file that the bundle will replace; zeros if there is none */
	struct stat lock; /* the same for the lock file */
};

/* Free the plan even after a failure. */
int plan_build(struct plan *plan, const struct request *request, const char *output,
	       struct error *err);
void plan_free(struct plan *plan);

/* The process into which plug-ins for that kind of machine are loaded, or null. */
struct process *plan_plugin_host(const struct plan *plan, const struct elf_facts *elf);
/* Whether it may load libraries from the host: drivers, or those of --host-lib. */
bool plan_takes_from_host(const struct plan *plan);
/* Whether this process shares its loader, and so its libraries, with the host's drivers. */
bool plan_loads_drivers(const struct plan *plan, const struct process *process);
/* Whether a file is for the kind of host that the bundle is for. */
bool plan_can_run(const struct plan *plan, const struct elf_facts *elf);
