#include "bundler/link/writable_paths.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"

/* The user may name it by its place in the source or, after --map, in the bundle. */
struct writable_path writable_path_find(const struct tree *tree, const char *given)
{
	const struct source_path *path = source_given(tree->gathering->source, given);
	const struct tree_node *named = tree_of(tree, source_place(path));
	if (!named)
		named = tree_of(tree, source_real(path));
	if (!named && given[0] == '/') {
		cleanup_free char *normal = path_normal(given);
		named = tree_at(tree, normal);
	}
	if (!named || path_under(named->path, "/" TREE_PRIVATE))
		return (struct writable_path){ 0 };
	return (struct writable_path){ .node = tree_behind(tree, named->path), .named = named };
}

static int check(const struct tree *tree, const char *given, struct error *err)
{
	const struct source_path *real = source_real(source_given(tree->gathering->source, given));
	if (real && text_equal(real->text, "/"))
		return fail(err, cure("specify the directory that the program writes to"),
			    "--writable %s: the whole bundle cannot be writable", given);
	struct writable_path path = writable_path_find(tree, given);
	if (!path.node)
		return fail(err, cure("pass it to --add too"),
			    "--writable %s: this path is not packed", given);
	if (!gathering_main_process(tree->gathering)->interpreter &&
	    tree->gathering->request->paths != PATHS_MOUNT)
		return fail(
			err, cure("pack it with --paths mount"),
			"--writable %s: a static program cannot be redirected to the user's copy",
			given);
	return 0;
}

int writable_paths_check(const struct tree *tree, struct error *err)
{
	const struct request *request = tree->gathering->request;
	vector_each (given, &request->writable_paths)
		if (check(tree, *given, err) < 0)
			return request_blame(request, *given, err);
	return 0;
}
