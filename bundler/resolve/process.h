/* A model of one program being loaded, as its own loader would do it. Nothing is run.
 *
 * What goes wrong is collected as problems, so that a caller can fail on the first or explain
 * them all. Everything here lives as long as the resolver. */
#pragma once

#include "bundler/resolve/resolver.h"

typedef VECTOR(struct object *) object_list;

/* A program, a library or the loader. */
struct object {
	const struct source_path *path; /* as it was found; its folder is $ORIGIN */
	const struct source_path *real;
	const struct elf_facts *elf;
	const struct object *requester; /* what loaded it first */
	string_list names; /* that it answers to without a search */
	object_list needs; /* one for each of elf->needs; null if missing or the host's */
	size_t index; /* among its process's objects */
	bool at_start;
};

enum found_by {
	FOUND_BY_ORIGIN, /* a path that starts with $ORIGIN, and so works inside a tree as well */
	FOUND_BY_SYSTEM, /* an absolute path in a file, the cache, or a default folder */
	FOUND_BY_USER, /* -L, LD_LIBRARY_PATH, or a spare */
};

/* A name that took a search, and where that led. */
struct lookup {
	const char *name; /* as asked for: a bare name, or a path */
	const struct source_path *path;
	struct object *object;
	const struct object *requester; /* null if it was asked for from outside */
	enum found_by found_by;
	bool at_start;
};

enum problem_kind {
	PROBLEM_MISSING_INTERPRETER,
	PROBLEM_MISSING_LIBRARY,
	PROBLEM_BAD_LIBRARY,
	PROBLEM_TRUNCATED_LIBRARY,
	PROBLEM_SYMBOL_VERSION,
};

struct problem {
	enum problem_kind kind;
	const char *name;
	const char *message;
	const char *cure;
	bool is_for_other_machine; /* a library of that name is there, but for another processor */
	bool is_in_hosts_toolkit; /* see toolkits.h */
};
typedef VECTOR(struct problem) problem_list;

struct host_need {
	const char *name;
	bool at_start;
};

struct process {
	struct resolver *resolver;
	struct object *program;
	struct object *interpreter; /* null for a static program, or if it is missing */
	const struct loader_facts *loader;
	object_list objects; /* in load order, those at start first */
	size_t start_count;
	VECTOR(struct lookup) lookups;
	VECTOR(struct host_need) host_needs;
	problem_list problems;

	struct table objects_by_file;
	struct table lookups_by_name; /* the first of each name, as its index plus 1 */
	struct table lookups_by_key; /* likewise, to record each only once */
};

/* Loads a program whose facts `resolver_elf` gives, and all that it needs at start. */
NEVER_NULL struct process *process_start(struct resolver *resolver, const struct source_path *real);
/* The same with a given loader, or none: so a library can stand as the program. */
NEVER_NULL struct process *process_start_with(struct resolver *resolver,
					      const struct source_path *real,
					      const char *interpreter);

/* Load a library as dlopen in the started program would. Each call starts from the program alone,
 * since nobody knows which plug-ins will be loaded together. Null if the library is the host's, or
 * on a problem: the process then stays as it was, and `problems` has what went wrong. */
struct object *process_open_name(struct process *process, const char *name, problem_list *problems);
struct object *process_open_file(struct process *process, const struct source_path *path,
				 problem_list *problems);
/* Records that the program may also ask for `object` by a name, which leads to it at `path`. */
void process_add_lookup(struct process *process, const char *name, const struct source_path *path,
			struct object *object);

/* Null if the process does not have that file. */
struct object *process_find_file(const struct process *process, const struct source_path *real);
/* Whether it cannot start without this library of the host's. */
bool process_needs_at_start(const struct process *process, const char *host_library);
/* Whether the lookup is a plug-in that is opened by its path, and so needs no search. */
bool lookup_is_plugin_path(const struct lookup *lookup);
