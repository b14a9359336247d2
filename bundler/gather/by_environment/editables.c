/* Takes the packages of editable installs from their projects. A project's folder also holds the
 * user's other files, so outside a package only code is taken. */
#include "bundler/gather/by_environment/by_environment.h"

#include "bundler/environments/editables.h"
#include "bundler/environments/environment.h"
#include "bundler/gather/unasked.h"
#include "common/base/path.h"

struct project {
	struct unasked unasked;
	const struct source_path *pointer;
};

static bool is_no_part(const struct source_path *place)
{
	static const char *const names[] = { ".*", "__pycache__", "node_modules", NULL };
	return path_matches_any(place->name, names) || environment_kind(place) != ENVIRONMENT_NONE;
}

static bool is_code(const char *name)
{
	static const char *const names[] = { "*.py", "*.so", "*.so.[0-9]*", NULL };
	return path_matches_any(name, names);
}

static bool is_package(const struct source_path *folder)
{
	static const char *const names[] = { "*.egg-info", "*.dist-info", NULL };
	return is_python_package(folder) || path_matches_any(folder->name, names);
}

static void take(const struct project *project, const struct source_path *place, bool in_package)
{
	const struct source_status *status = source_status(place);
	if (status && S_ISDIR(status->mode)) {
		in_package |= is_package(place);
		cleanup_vector source_path_list children = { 0 };
		source_list(place, &children);
		vector_each (child, &children)
			if (!is_no_part(*child))
				take(project, *child, in_package);
		return;
	}
	if (!status || !(in_package || is_code(place->name)))
		return;
	if (!unasked_may_take(project->unasked.so_far, place))
		unasked_omit(&project->unasked, OMITTED_PRIVATE, place, project->pointer);
	else if (status->size > LIMIT_ON_RECOMMENDED && !is_code(place->name))
		unasked_omit(&project->unasked, OMITTED_PATH, place, project->pointer);
	else
		unasked_take(&project->unasked, place);
}

static void take_editables(const struct gathering *so_far, const struct source_path *top,
			   struct wants *wants)
{
	cleanup_vector editable_list editables = { 0 };
	editables_list(top, &editables);
	vector_each (editable, &editables) {
		if (!gathering_find(so_far, editable->pointer))
			continue;
		const struct project project = {
			.pointer = editable->pointer,
			.unasked = { .so_far = so_far,
				     .wants = wants,
				     .reason = wants_reason(wants, REASON_OTHER, editable->pointer,
							    "an editable install, by %s",
							    editable->pointer->name) },
		};
		const struct source_path *real = source_real(editable->path);
		unasked_take_way(&project.unasked, editable->path);
		take(&project, real, source_is_file(real));
	}
}

static int run(void *state, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	size_t *next = state;
	for (; so_far->locked_paths == NULL && *next < so_far->facts.environments.count; (*next)++)
		take_editables(so_far, so_far->facts.environments.items[*next], wants);
	return 0;
}

const struct gatherer editables_gatherer = { .state_size = sizeof(size_t), .run = run };
