/* A rule together with the file that it applies to. */
#pragma once

#include "bundler/plan/plan.h"
#include "bundler/rules/table.h"

enum { MATCH_GROUPS = 10 };

struct match {
	struct plan *plan;
	const struct rule *rule;
	const struct process *process;
	const char *path; /* in the source, by the name that it is asked for */
	regmatch_t groups[MATCH_GROUPS];
	const char *folder;
};

/* Fills in \1 to \9, \f and ${LIB}. For a pattern, what is filled in matches only itself. */
NEVER_NULL const char *match_expand(const struct match *match, const char *word, bool is_pattern);
/* Appends what the words of one key find in the source, from the word `first` on. */
void match_find(const struct match *match, enum rule_key key, size_t first, string_list *paths);

/* Takes the rule's actions. */
int match_act(const struct match *match, struct error *err);
