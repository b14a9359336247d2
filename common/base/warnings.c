#include "common/base/warnings.h"

#include "common/base/log.h"
#include "common/base/text.h"

#include <stdlib.h>

enum {
	PRINTED_PER_CODE = 5,
	/* Beyond this many of one code, further ones are only counted, so that time stays linear.
	 */
	KEPT_PER_CODE = 200,
};

struct code_count {
	const char *code;
	size_t different;
};

static struct {
	warning_list list;
	VECTOR(struct code_count) tallies;
	struct pool pool;
} warnings;

static struct code_count *tally_of(const char *code)
{
	vector_each (tally, &warnings.tallies)
		if (text_equal(tally->code, code))
			return tally;
	vector_push(&warnings.tallies, (struct code_count){ .code = code });
	return vector_last(&warnings.tallies);
}

static void print(const char *message, const char *advice)
{
	if (*advice)
		report("warning: %s; %s", message, advice);
	else
		report("warning: %s", message);
}

void warn(const char *code, struct cure advice, const char *format, ...)
{
	char message[sizeof(struct error)];
	FORMAT_INTO(message, format);
	vector_each (earlier, &warnings.list) {
		if (text_equal(earlier->code, code) && text_equal(earlier->message, message)) {
			earlier->count++;
			return;
		}
	}

	size_t number = ++tally_of(code)->different;
	if (number <= PRINTED_PER_CODE || debug_is_on())
		print(message, advice.text);
	if (number <= KEPT_PER_CODE)
		vector_push(&warnings.list, (struct warning){
						    .code = code,
						    .message = pool_copy(&warnings.pool, message),
						    .cure = pool_copy(&warnings.pool, advice.text),
						    .count = 1,
					    });
}

void warn_of_error(const char *code, const struct error *err)
{
	warn(code, err->cure, "%s", err->message);
}

const warning_list *warnings_so_far(void)
{
	return &warnings.list;
}

void warnings_finish(void)
{
	vector_each (tally, &warnings.tallies)
		if (tally->different > PRINTED_PER_CODE && !debug_is_on())
			report("warning: %zu more warnings with the code '%s'; HOLDALL_DEBUG=1 "
			       "lists them",
			       tally->different - PRINTED_PER_CODE, tally->code);
	free(warnings.list.items);
	free(warnings.tallies.items);
	pool_free(&warnings.pool);
	warnings = (__typeof__(warnings)){ 0 };
}
