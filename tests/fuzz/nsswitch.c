#include "tests/fuzz/target.h"

#include "common/system/nsswitch.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	cleanup_free char *text = xstrndup((const char *)data, size);
	struct name_sources sources = nsswitch_find(text, "passwd");
	if (sources.has_files && !strstr(text, "files"))
		abort();

	/* No line, however it ends, may swallow the next. */
	cleanup_free char *longer = xformat("%s\npasswd: files ldap", text);
	sources = nsswitch_find(longer, "passwd");
	if (!sources.has_files || !sources.has_foreign)
		abort();
	return 0;
}
