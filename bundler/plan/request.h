/* What the user asked pack for, whether on the command line or in a recipe. */
#pragma once

#include "runtime/base/report.h"

enum level { LEVEL_DEFAULT, LEVEL_FAST, LEVEL_SMALL };

struct request {
	const char *program;
	const char *output;
	string_list additions;
	string_list maps; /* SRC=DEST */
	string_list exclusions;
	string_list library_folders;
	string_list arguments;
	string_list variables; /* KEY=VALUE */
	string_list host_libraries;
	enum level level;
	struct pool pool;
};

struct request_option {
	const char *name;
	char letter; /* or 0 */
	const char *value_name; /* null for a switch */
	const char *help;
	/* Checks the value and records it. */
	int (*set)(struct request *request, const char *value, struct error *err);
};

/* Ends with one whose name is null. */
extern const struct request_option request_options[];

void request_init(struct request *request);
void request_free(struct request *request);
