/* What the user asked pack for, whether on the command line or in a recipe. */
#pragma once

#include "common/base/error.h"

enum level { LEVEL_DEFAULT, LEVEL_FAST, LEVEL_SMALL };

/* Where a value came from, such as "recipe.ini:3". */
struct origin {
	const char *value;
	const char *place;
};

struct request {
	const char *program;
	const char *folder; /* of the recipe, or null */
	const char *output;
	const char *lock;
	string_list sources; /* --from */
	string_list additions;
	string_list maps; /* SRC=DEST */
	string_list exclusions;
	string_list library_folders;
	string_list arguments;
	string_list variables; /* KEY=VALUE */
	string_list host_libraries;
	string_list entries; /* NAME=PROGRAM */
	string_list grants; /* --allow */
	bool sandbox;
	bool require_gpu;
	bool trace;
	string_list trace_arguments;
	enum level level;
	VECTOR(struct origin) origins;
	struct pool pool;
};

/* Which part of a value starts at a recipe's folder. */
enum value_kind { VALUE_TEXT, VALUE_PATH, VALUE_PATH_OR_NAME, VALUE_NAMED_PROGRAM, VALUE_PATTERN };

struct request_option {
	const char *name;
	char letter; /* or 0 */
	const char *value_name; /* null for a switch */
	enum value_kind kind;
	const char *help; /* null for a key that only recipes have */
	/* Checks the value and records it. */
	int (*set)(struct request *request, const char *value, struct error *err);
};

/* Ends with one whose name is null. */
extern const struct request_option request_options[];

void request_init(struct request *request);
void request_free(struct request *request);

/* Says in the error where this value of the request came from, if from a recipe. Returns -1. */
int request_blame(const struct request *request, const char *value, struct error *err);
