#include "bundler/trace/path_lists.h"

#include "common/base/log.h"

enum { PATHS_SHOWN = 8 };

char *path_list_text(const source_path_list *paths)
{
	cleanup_vector string_list shown = { 0 };
	vector_each (path, paths)
		if (shown.count < PATHS_SHOWN || debug_is_on())
			vector_push(&shown, (*path)->text);
	cleanup_free char *text = string_list_join(&shown, ", ");
	if (shown.count == paths->count)
		return xstrdup(text);
	return xformat("%s and %zu more (HOLDALL_DEBUG=1 lists them)", text,
		       paths->count - shown.count);
}

void path_list_report(const char *heading, const source_path_list *paths)
{
	cleanup_free char *text = path_list_text(paths);
	if (paths->count)
		report("%s: %s", heading, text);
}
