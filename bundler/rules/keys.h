/* The keys of a rule, and the values that each takes. */
#pragma once

#include "bundler/rules/rule.h"
#include "common/base/error.h"

const char *rule_key_name(enum rule_key key);
/* Ignores letter case. RULE_KEY_COUNT if there is no such key. */
enum rule_key rule_key_named(const char *name);
/* The names from `first` to `last`, with commas, for the caller to free. */
NEVER_NULL char *rule_key_names(enum rule_key first, enum rule_key last);

/* Checks one word of a value and adds it to the rule, which keeps the pointer. `file` and `folder`
 * must have come before any word that refers to them. */
int rule_add_word(struct rule *rule, enum rule_key key, const char *word, struct error *err);
/* Checks that a key has got all the words that it needs. */
int rule_check_key(const struct rule *rule, enum rule_key key, struct error *err);
