#include "bundler/source/enter.h"

#include "bundler/source/host_path.h"
#include "bundler/source/node.h"
#include "common/base/path.h"
#include "common/system/host_paths.h"
#include "common/system/namespaces.h"

#include <fcntl.h>
#include <unistd.h>

/* Where the process sees the host, and so the files at hand. */
#define OLD_ROOT "/.host"

char *source_name_inside(const struct source_path *path)
{
	return path_join(source_is_at_hand(path) ? OLD_ROOT : "/", path->text);
}

const struct source_path *source_named_inside(const struct source *source, const char *name)
{
	const char *on_host = source_is_host(source) ? NULL : path_under(name, OLD_ROOT);
	if (on_host)
		return source_at_hand(source, on_host);
	if (host_path_is(name, HOST_SHARED_FOLDER))
		return source_at_hand(source, name);
	return source_at(source, name);
}

/* One step towards the new root: a link, a bind mount, or with neither an empty folder. */
struct step {
	const char *path;
	const char *link_text;
	const char *mounted;
};
typedef VECTOR(struct step) step_list;

/* A folder that is made of several layers is put together from its parts. */
static void plan_steps(const struct source_path *path, struct pool *pool, step_list *steps)
{
	const struct root *root = &node_of(path)->source->root;
	struct step step = { .path = path->text, .link_text = source_link_text(path) };
	bool is_layered = !source_is_at_hand(path) && table_get(&root->with_references, path->text);
	if (step.link_text) {
		vector_push(steps, step);
	} else if (is_layered && source_is_folder(path)) {
		vector_push(steps, step);
		cleanup_vector source_path_list children = { 0 };
		source_list(path, &children);
		vector_each (child, &children)
			plan_steps(*child, pool, steps);
	} else if (source_is_folder(path) || source_is_file(path)) {
		cleanup_free char *host_path = source_host_path(path);
		step.mounted = pool_format(pool, OLD_ROOT "%s", host_path);
		vector_push(steps, step);
	}
}

static void plan_root(const struct source *source, struct pool *pool, step_list *steps)
{
	cleanup_vector string_list shared = { 0 };
	host_paths_list(HOST_SHARED_FOLDER, &shared);
	vector_each (folder, &shared)
		plan_steps(source_at_hand(source, *folder), pool, steps);

	cleanup_vector source_path_list tops = { 0 };
	source_list(source_at(source, "/"), &tops);
	for (const char *const *folder = merged_folders; *folder; folder++)
		vector_push(&tops, source_at(source, *folder));
	cleanup(table_free) struct table planned = { 0 };
	table_add(&planned, OLD_ROOT);
	vector_each (top, &tops)
		if (!host_path_is((*top)->text, HOST_SHARED_FOLDER) &&
		    table_add(&planned, (*top)->text))
			plan_steps(*top, pool, steps);
}

static int take_step(const struct step *step, struct error *err)
{
	if (step->mounted)
		return namespace_bind(step->mounted, step->path, 0, err);
	int result =
		step->link_text ? symlink(step->link_text, step->path) : mkdir(step->path, 0755);
	return result < 0 ? fail_errno(err, NO_CURE, "cannot create %s", step->path) : 0;
}

int source_enter(const struct source *source, struct error *err)
{
	if (source_is_host(source))
		return 0;
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector step_list steps = { 0 };
	plan_root(source, &pool, &steps);

	if (namespace_unshare_mounts(err) < 0 || namespace_enter_empty_root(OLD_ROOT, err) < 0) {
		error_add_context(err, "--trace with --from requires user namespaces");
		return fail_with_cure(err, "use sudo, or specify the files with --add");
	}
	vector_each (step, &steps)
		if (take_step(step, err) < 0)
			return fail_with_cure(
				err, "specify the files with --add instead of using --trace");
	return 0;
}
