#include "tests/fuzz/target.h"

#include "bundler/mentions/mentions.h"

#include <string.h>

static void check(void *context, enum mention_kind kind, enum mention_form form, const char *text)
{
	if (strlen(text) == 0 ||
	    (kind == MENTION_PATH) != (kind != MENTION_MODULE && text[0] == '/'))
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct cursor bytes = { .at = data, .left = size };
	const struct mention_sink sink = { .add = check };
	mentions_in_strings(bytes, &sink);
	mentions_in_text(bytes, &sink);
	mentions_in_shell_script(bytes, &sink);
	mentions_of_modules(bytes, "python3", &sink);
	mentions_of_modules(bytes, "perl", &sink);
	mentions_of_modules(bytes, "node", &sink);
	return 0;
}
