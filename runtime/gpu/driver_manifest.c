#include "runtime/gpu/driver_manifest.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <string.h>

#define LIBRARY_KEY "\"library_path\""

/* An OpenCL manifest is one line. The others are JSON, of which only one string matters. */
static const char *find_name(const char *path, const char *text)
{
	if (!text_ends_with(path, ".json"))
		return text;
	const char *key = strstr(text, LIBRARY_KEY);
	if (!key)
		return "";
	const char *quote = strchr(key + strlen(LIBRARY_KEY), '"');
	return quote ? quote + 1 : "";
}

char *driver_manifest_library(const char *path, const char *text)
{
	const char *start = find_name(path, text);
	cleanup_free char *name = xstrndup(start, strcspn(start, "\"\r\n"));
	if (!*name)
		return NULL;
	if (name[0] == '/' || !strchr(name, '/'))
		return steal(name);
	cleanup_free char *folder = path_folder(path);
	return path_join(folder, name);
}
