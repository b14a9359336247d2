#include "tests/fuzz/target.h"

#include "common/system/shebang.h"

#include <string.h>
#include <sys/param.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	cleanup_free char *line = xstrndup((const char *)data, MIN(size, SHEBANG_SIZE - 1));
	size_t length = strlen(line);
	struct shebang shebang;
	if (!shebang_parse(line, &shebang))
		return 0;

	/* Its words are parts of the first line, and the kernel would run no empty name. */
	size_t total = strlen(shebang.interpreter);
	if (total == 0 || strchr(shebang.interpreter, '\n') ||
	    shebang.argument_count > SHEBANG_MAX_WORDS)
		abort();
	for (size_t i = 0; i < shebang.argument_count; i++)
		total += strlen(shebang.arguments[i]);
	if (total > length || (shebang.run_by_env && !*shebang.run_by_env))
		abort();
	return 0;
}
