/* A rule together with the file that it applies to. */
#pragma once

#include "bundler/gather/gathering.h"
#include "bundler/rules/rule.h"

enum { MATCH_GROUPS = 10 };

struct match {
	const struct rule *rule;
	const struct process *process;
	const struct source_path *path; /* by the name that it is asked for */
	regmatch_t groups[MATCH_GROUPS];
	const struct source_path *folder;
};

/* Whether the rule's conditions on one file hold; if so, completes the match. */
bool match_file(struct match *match);

/* Fills in \1 to \9, \f and ${LIB}, for the caller to free. For a pattern, what is filled in
 * matches only itself. */
NEVER_NULL char *match_expand(const struct match *match, const char *word, bool is_pattern);
/* The path that a word names. */
NEVER_NULL const struct source_path *match_path(const struct match *match, const char *word);
/* Appends what a word finds as a pattern. */
void match_glob(const struct match *match, const char *word, source_path_list *paths);
/* The real path of the first thing that the words find, or null. */
const struct source_path *match_first(const struct match *match, const string_list *words);
