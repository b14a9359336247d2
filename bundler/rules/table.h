/* The built-in rules and those of --rules, read and checked. */
#pragma once

#include "bundler/request/request.h"
#include "bundler/rules/rule.h"

struct rule_table {
	VECTOR(struct rule *) rules;
	struct pool pool;
};

/* Free the table even after a failure. */
int rule_table_load(struct rule_table *table, const struct request *request, struct error *err);
void rule_table_free(struct rule_table *table);
