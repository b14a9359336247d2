#include "bundler/source/glob.h"

#include "common/base/files.h"
#include "common/base/path.h"

#include <fnmatch.h>
#include <string.h>

/* glob(3) would follow an absolute link out of the source. */
static void match_under(struct source *source, const char *folder, const char *pattern,
			string_list *paths)
{
	const char *real = source_real_path(source, folder);
	pattern += strspn(pattern, "/");
	if (real && !*pattern)
		vector_push(paths, pool_copy(&source->pool, folder));
	if (!real || !*pattern)
		return;

	cleanup_free char *part = xstrndup(pattern, strcspn(pattern, "/"));
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	if (strpbrk(part, "*?[\\"))
		list_folder(pool_keep(&pool, source_host_path(source, real)), &pool, &names);
	else
		vector_push(&names, part);
	vector_each (name, &names)
		if (fnmatch(part, *name, 0) == 0)
			match_under(source, pool_keep(&pool, path_join(folder, *name)),
				    pattern + strlen(part), paths);
}

void source_glob(struct source *source, const char *pattern, string_list *paths)
{
	match_under(source, "/", pattern, paths);
}
