#include "runtime/sandbox/policy.h"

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

int policy_add(struct policy *policy, const char *word, struct error *err)
{
	const char *readable = value_of(word, "read=");
	const char *writable = value_of(word, "write=");
	const char *variable = value_of(word, "env=");
	if (readable)
		vector_push(&policy->readable, readable);
	else if (writable)
		vector_push(&policy->writable, writable);
	else if (variable && !strchr(variable, '='))
		vector_push(&policy->variables, variable);
	else if (strcasecmp(word, "net") == 0)
		policy->net = true;
	else if (strcasecmp(word, "gpu") == 0)
		policy->gpu = true;
	else if (strcasecmp(word, "display") == 0)
		policy->display = true;
	else
		return fail(err,
			    cure("choose read=PATH, write=PATH, net, gpu, display or env=NAME"),
			    "cannot allow '%s'", word);
	return 0;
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
