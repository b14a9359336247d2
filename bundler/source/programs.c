/* Finds programs in a source. */
#include "bundler/source/source.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/usr/games"

static void list_program_folders(const struct source *source, struct pool *pool,
				 string_list *folders)
{
	if (source_is_host(source)) {
		pool_split(pool, getenv("PATH") ?: USUAL_PATH, ":", folders);
		return;
	}
	cleanup_vector string_list images = { 0 };
	pool_split(pool, source_image_variable(source, "PATH") ?: "", ":", &images);
	/* A relative one would be a folder of the host. */
	vector_each (folder, &images)
		if (**folder == '/')
			vector_push(folders, *folder);
	pool_split(pool, USUAL_PATH, ":", folders);
}

const struct source_path *source_find_program(const struct source *source, const char *name)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list folders = { 0 };
	list_program_folders(source, &pool, &folders);

	vector_each (folder, &folders) {
		cleanup_free char *given = path_join(*folder, name);
		const struct source_path *path = source_given(source, given);
		if (!source_is_file(path) || !(source_status(source_real(path))->mode & 0111))
			continue;
		/* pyenv and the like put scripts there that only work on this machine. */
		if (!text_ends_with(*folder, "/shims"))
			return path;
		warn("version-manager",
		     cure("to pack the program behind it, pass that program's path"),
		     "skipping %s, which is a version manager's wrapper", path->text);
	}
	return NULL;
}

const struct source_path *source_locate_program(const struct source *source, const char *given,
						struct error *err)
{
	bool is_name = !strchr(given, '/');
	const struct source_path *path = is_name ? source_find_program(source, given) : NULL;
	if (path)
		return path;
	if (is_name && !source_is_host(source)) {
		error_set(err, cure("pass its path in that root, or ./%s for a local file", given),
			  "%s: not found in the program directories of the --from root", given);
		return NULL;
	}

	path = source_given(source, given);
	/* The links from the working directory to the program are no part of the bundle. */
	if (source_real(path))
		return given[0] == '/' ? path : source_place(path);
	if (is_name)
		error_set(err, cure("install it, or pass its path"),
			  "%s: not found on PATH or in the working directory", given);
	else
		error_set_errno(err, errno, cure("check the path"), "%s", given);
	return NULL;
}
