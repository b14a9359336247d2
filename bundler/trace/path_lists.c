#include "bundler/trace/path_lists.h"

#include "bundler/trace/units.h"
#include "common/base/log.h"

enum { PATHS_SHOWN = 8, MANY_IN_A_FOLDER = 4 };

static bool is_one_of_many(const struct source_path *path, const source_path_list *paths)
{
	size_t count = 0;
	vector_each (other, paths)
		count += (*other)->folder == path->folder;
	return count >= MANY_IN_A_FOLDER && !folder_is_shared(path->folder);
}

char *path_list_text(const source_path_list *paths)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list texts = { 0 };
	vector_each (path, paths) {
		if (!debug_is_on() && is_one_of_many(*path, paths))
			string_list_add_once(&texts,
					     pool_format(&pool, "%s/...", (*path)->folder->text));
		else
			vector_push(&texts, (*path)->text);
	}
	if (debug_is_on() || texts.count <= PATHS_SHOWN)
		return string_list_join(&texts, ", ");
	size_t more = texts.count - PATHS_SHOWN;
	texts.count = PATHS_SHOWN;
	cleanup_free char *shown = string_list_join(&texts, ", ");
	return xformat("%s and %zu more (HOLDALL_DEBUG=1 lists them)", shown, more);
}
