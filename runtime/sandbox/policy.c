#include "runtime/sandbox/policy.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *value_of(const char *word, const char *key)
{
	size_t length = strlen(key);
	return strncasecmp(word, key, length) == 0 && word[length] ? word + length : NULL;
}

const char *policy_word_path(const char *word)
{
	return value_of(word, "read=") ?: value_of(word, "write=");
}

int policy_add(struct policy *policy, const char *word, struct error *err)
{
	const char *value;
	if ((value = value_of(word, "read=")))
		vector_push(&policy->readable, value);
	else if ((value = value_of(word, "write=")))
		vector_push(&policy->writable, value);
	else if ((value = value_of(word, "env=")) && !strchr(value, '='))
		vector_push(&policy->variables, value);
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
