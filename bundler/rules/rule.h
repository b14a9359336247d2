/* One rule, as data. docs/rules.md explains the keys. */
#pragma once

#include "common/base/memory.h"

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
	/* Narrows the actions, and does nothing by itself. */
	RULE_SKIP,
	/* Actions, in the order in which they are taken. */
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
	const char *place; /* FILE:LINE of its first key; no two different rules share it */
	bool has_file;
	regex_t file;
	/* Those of `file`, `only`, `driver` and the warning of `expect` are not among them. */
	string_list words[RULE_KEY_COUNT];
	/* What `only` says. */
	enum rule_programs programs;
	bool needs_host_libraries;
	uint32_t drivers; /* of `enum driver_kind` */
	const char *warning; /* of `expect` */
};
