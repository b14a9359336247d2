#include "runtime/sandbox/policy.h"

#include "common/base/path.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What follows `key`, in any case, at the start of `word`; null if nothing does. */
static const char *value_of(const char *word, const char *key)
{
	size_t length = strlen(key);
	if (strncasecmp(word, key, length) != 0 || word[length] == '\0')
		return NULL;
	return word + length;
}

const char *policy_word_path(const char *word)
{
	const char *readable = value_of(word, "read=");
	return readable ? readable : value_of(word, "write=");
}

/* Null if the word is none of those that stand alone. */
static bool *switch_of(struct policy *policy, const char *word)
{
	const struct {
		const char *word;
		bool *is_on;
	} switches[] = {
		{ "net", &policy->net },	   { "gpu", &policy->gpu },
		{ "display", &policy->display },   { "audio", &policy->audio },
		{ "terminal", &policy->terminal }, { "home", &policy->home },
	};
	for (size_t i = 0; i < COUNT(switches); i++)
		if (strcasecmp(word, switches[i].word) == 0)
			return switches[i].is_on;
	return NULL;
}

int policy_add(struct policy *policy, const char *word, struct error *err)
{
	const char *readable = value_of(word, "read=");
	const char *writable = value_of(word, "write=");
	const char *variable = value_of(word, "env=");
	bool *is_on = switch_of(policy, word);
	if (readable)
		vector_push(&policy->readable, readable);
	else if (writable)
		vector_push(&policy->writable, writable);
	else if (variable && !strchr(variable, '='))
		vector_push(&policy->variables, variable);
	else if (is_on)
		*is_on = true;
	else
		return fail(err, cure("choose " POLICY_WORDS), "cannot allow '%s'", word);
	return 0;
}

static bool is_under_any(const char *real, const string_list *paths)
{
	vector_each (path, paths) {
		cleanup_free char *outer = realpath(*path, NULL);
		if (outer && path_under(real, outer))
			return true;
	}
	return false;
}

bool policy_covers(const struct policy *policy, const char *word)
{
	const char *path = policy_word_path(word);
	if (path) {
		/* A path that the host lacks would be ignored. */
		cleanup_free char *real = realpath(path, NULL);
		return !real || is_under_any(real, &policy->writable) ||
		       (value_of(word, "read=") && is_under_any(real, &policy->readable));
	}
	const char *variable = value_of(word, "env=");
	if (variable)
		return string_list_has(&policy->variables, variable);
	struct policy copy = *policy;
	const bool *is_on = switch_of(&copy, word);
	return is_on && *is_on;
}

int policy_check_word(const char *word, struct error *err)
{
	cleanup(policy_free) struct policy policy = { 0 };
	return policy_add(&policy, word, err);
}

void policy_free(struct policy *policy)
{
	free(policy->readable.items);
	free(policy->writable.items);
	free(policy->variables.items);
}
