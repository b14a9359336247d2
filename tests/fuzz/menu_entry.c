/* A .desktop file. Each Exec line of the result must start the bundle. */
#include "tests/fuzz/target.h"

#include "bundler/menu/entry.h"
#include "common/base/text.h"
#include "common/format/menu_entry.h"

#include <string.h>

static const char *find_command(void *context, const char *program)
{
	return text_equal(program, "other") ? NULL : program;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct error err;
	struct menu_entry entry;
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_free char *text = xstrndup((const char *)data, size);
	if (menu_entry_rewrite(text, find_command, NULL, &pool, &entry, &err) < 0)
		return 0;
	cleanup_vector string_list lines = { 0 };
	pool_split(&pool, entry.text, "\n", &lines);
	vector_each (line, &lines)
		if (text_after(*line, "Exec=") && !strstr(*line, MENU_BUNDLE_MARK))
			abort();
	return 0;
}
