/* rules.ini as data. */
#pragma once

#include "common/base/error.h"

#include <regex.h>

enum rule_key {
	/* Conditions. */
	RULE_FILE,
	RULE_ONLY,
	RULE_EXISTS,
	RULE_IMPORTS,
	RULE_CONTAINS,
	RULE_LACKS,
	RULE_FOLDER,
	/* Actions, in the order in which they are taken. */
	RULE_SKIP,
	RULE_LIBRARY,
	RULE_ADD,
	RULE_FALLBACK,
	RULE_HIDE,
	RULE_SETTING,
	RULE_CERTIFICATES,
	RULE_PREFER_HOST,
	RULE_LINK_ADDED_LIBRARIES,
	RULE_DRIVER,
	RULE_ARG,
	RULE_EXPECT,
	RULE_KEY_COUNT,
};

enum rule_programs { PROGRAMS_AND_LIBRARIES, PROGRAMS_STATIC, PROGRAMS_DYNAMIC };

struct rule {
	const char *name;
	regex_t file; /* if it has that key */
	string_list words[RULE_KEY_COUNT];
	/* What `only` says. */
	enum rule_programs programs;
	bool needs_host_libraries;
	const char
		*expectation; /* the warning of `expect`, whose words are then only its patterns */
};

struct rule_table {
	VECTOR(struct rule *) rules;
	struct pool pool;
};

/* Free the table even after a failure. */
int rule_table_load(struct rule_table *table, struct error *err);
void rule_table_free(struct rule_table *table);
