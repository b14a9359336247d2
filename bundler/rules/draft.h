/* A rule as it was typed. Its keys may come in any order, so it is checked when it is complete. */
#pragma once

#include "bundler/base/ini.h"
#include "bundler/rules/rule.h"

struct draft_line {
	int number;
	enum rule_key key;
	const char *value;
};

struct draft {
	const char *file_name;
	const char *name;
	VECTOR(struct draft_line) lines;
};

/* Checks what can be told from one line, and keeps it in the pool. */
int draft_add_line(struct draft *draft, const struct ini_line *line, struct pool *pool,
		   struct error *err);
/* Fills in a zeroed rule. An error starts with "FILE:LINE". */
int draft_to_rule(const struct draft *draft, struct rule *rule, struct pool *pool,
		  struct error *err);
