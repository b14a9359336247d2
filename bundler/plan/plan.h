/* From a request to all that the writer needs: the tree's contents and the launch record. */
#pragma once

#include "bundler/plan/contents.h"
#include "bundler/resolve/process.h"
#include "runtime/format/launch.h"

/* An ELF file in the tree, or a library's name, whose needs are still to be met. */
struct pending {
	const char *name; /* a path in the source, or a soname */
	struct why *why;
	bool by_name; /* the program may ask for it by its bare name */
	bool optional; /* leave it unresolved, with no error, if its needs cannot be met */
};

struct plan {
	const struct request *request;
	struct source source;
	struct resolver resolver;
	struct contents contents;
	struct launch launch;

	VECTOR(struct process *) processes; /* one for each program, the main one first */
	VECTOR(struct pending) pending;
	string_list added_folders; /* real paths that --add named */
	string_list outward_links; /* links in added folders that were not followed */
	struct stat output; /* of the file that the bundle will replace; zeros if there is none */
};

/* Free the plan even after a failure. */
int plan_build(struct plan *plan, const struct request *request, const char *output,
	       struct error *err);
void plan_free(struct plan *plan);

/* The process into which plug-ins for that kind of machine are loaded, or null. */
struct process *plan_plugin_host(const struct plan *plan, const struct elf_facts *elf);
