/* The first stage of packing: what the user asked for, whether on the command line or in a recipe.
 */
#pragma once

#include "common/base/error.h"

enum level { LEVEL_DEFAULT, LEVEL_FAST, LEVEL_SMALL };
enum argv0_choice { ARGV0_UNCHOSEN, ARGV0_CALLER, ARGV0_PROGRAM };
enum paths_choice { PATHS_UNCHOSEN, PATHS_LIBRARY, PATHS_MOUNT };

/* A value that came from a recipe. */
struct recipe_line {
	const char *value; /* the very pointer that the request holds */
	const char *typed; /* the value as it stands there */
	const char *place; /* such as "recipe.ini:3" */
};

typedef VECTOR(struct recipe_line) recipe_line_list;

struct request {
	const char *program; /* null for the entry point of an image */
	const char *name; /* of the main command, if that is not the program's; or null */
	const char *whole_folder; /* PROGRAM as it was given, if that was a folder; or null */
	const char *folder; /* of the recipe, or null */
	const char *output;
	const char *lock;
	const char *desktop; /* the menu entry; or null */
	string_list sources; /* --from */
	const char *tag, *platform; /* of an image; or null */
	string_list mirrors, keyrings;
	string_list additions;
	string_list maps; /* SRC=DEST */
	string_list exclusions;
	string_list library_folders;
	string_list arguments;
	string_list default_arguments; /* an image's command, for a caller who gives none */
	string_list variables; /* KEY=VALUE */
	string_list host_libraries;
	string_list entries; /* NAME=PROGRAM */
	string_list writable_paths;
	string_list grants; /* --allow */
	string_list packages;
	string_list rules; /* files */
	enum argv0_choice argv0;
	enum paths_choice paths;
	bool minimal;
	bool slim;
	bool json;
	bool sandbox;
	bool require_gpu;
	bool trace;
	string_list trace_arguments;
	enum level level;
	recipe_line_list recipe_lines;
	struct pool pool;
};

void request_init(struct request *request);
/* The copy has lists of its own, and the original's strings. */
void request_copy(const struct request *request, struct request *copy);
void request_free(struct request *request);
const char *request_name(const struct request *request);

/* Null if this value of the request is from the command line. */
const struct recipe_line *request_find_line(const struct request *request, const char *value);
/* If the value came from a recipe, says in the error from which line, and what may be wrong with
 * the way it is typed. Returns -1. */
int request_blame(const struct request *request, const char *value, struct error *err);

/* Whether it has an --env for that name. */
bool request_sets_variable(const struct request *request, const char *name);
