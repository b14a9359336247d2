/* What the program is granted: the words of --allow. */
#pragma once

#include "common/base/error.h"
#include "common/base/memory.h"

/* All zeros grants nothing. The strings are the caller's. */
struct policy {
	string_list readable, writable, variables;
	bool net, gpu, display, audio, terminal, home;
	const char *home_folder; /* for `home`: a real path, which the caller chooses and makes */
};

/* For help texts. */
#define POLICY_WORDS "read=PATH, write=PATH, env=NAME, net, gpu, display, audio, terminal or home"

/* Takes one word, such as "read=/data". */
int policy_add(struct policy *policy, const char *word, struct error *err);
/* Whether the policy has all that a word asks for. */
bool policy_covers(const struct policy *policy, const char *word);
/* The path that a word names, or null. */
const char *policy_word_path(const char *word);
/* Fails if policy_add would. */
int policy_check_word(const char *word, struct error *err);
void policy_free(struct policy *policy);
