#include "bundler/experiment/report.h"

#include "common/base/log.h"
#include "common/base/text.h"

#include <string.h>

enum { PATHS_IN_A_LINE = 3 };

void report_pass(const struct subject *subject, const struct experiment *experiment,
		 enum experiment_kind kind)
{
	if (experiment->sought_nothing) {
		report("%s passes: it looked for no file of this host that is missing from the "
		       "bundle",
		       subject->path);
	} else if (kind == EXPERIMENT_ONCE) {
		report_needs("looked for but did not find", &experiment->needs);
		report("%s exits with 0 when the host is hidden; its result was not checked",
		       subject->path);
	} else {
		if (experiment->has_empty_listing)
			report("note: the program listed a directory that is not in its arguments, "
			       "and saw it as empty");
		report("%s passes: its result does not depend on this host (%u runs)",
		       subject->path, experiment->run_count);
	}
}

void report_conclusion(const struct subject *subject, const struct experiment *experiment,
		       enum experiment_kind kind)
{
	const char *path = subject->path;
	int hidden = experiment->hidden_status, visible = experiment->visible_status;
	if (experiment->conclusion == CONCLUSION_UNPROVEN)
		report("%s: the program uses files of this host, and %s cannot be compared", path,
		       experiment->culprit);
	else if (hidden == 0 && visible == 0)
		report("%s: with the host hidden, the program exited with 0, but %s is different",
		       path, experiment->culprit);
	else if (kind == EXPERIMENT_ONCE || experiment->sought_nothing)
		report("%s: with the host hidden, the program exited with %d", path, hidden);
	else
		report("%s: with the host hidden, the program exited with %d; with the host "
		       "visible, with %d",
		       path, hidden, visible);
}

static const char *remark_on(const struct missing_need *need)
{
	switch (need->obstacle) {
	case OBSTACLE_SECRET:
		return "it looks like a secret, so it is not added";
	case OBSTACLE_DRIVER:
		return "it belongs to a driver, which is never packed";
	case OBSTACLE_NOT_A_FILE:
		return "a bundle cannot contain it";
	case OBSTACLE_WRITTEN:
		return "the program writes there; see --writable";
	case OBSTACLE_ADDED:
		return "it is in the bundle, but the program does not use that copy; pass its path "
		       "under ${ROOT} with --arg or --env";
	case OBSTACLE_NONE:
		break;
	}
	return need->is_users ? "your own file: add it only if it is safe to share" : NULL;
}

static bool share_a_line(const struct missing_need *a, const struct missing_need *b)
{
	return a == b || (a->package && a->package == b->package && !remark_on(a) && !remark_on(b));
}

/* Prints nothing if an earlier line has this need. */
static void report_line(const char *heading, const need_list *needs,
			const struct missing_need *first)
{
	cleanup_vector string_list paths = { 0 };
	size_t count = 0;
	vector_each (need, needs) {
		if (!share_a_line(*need, first))
			continue;
		if (count == 0 && *need != first)
			return;
		if (count++ < PATHS_IN_A_LINE)
			vector_push(&paths, (*need)->path->text);
	}
	cleanup(pool_free) struct pool pool = { 0 };
	const char *line = pool_keep(&pool, string_list_join(&paths, ", "));
	if (count > paths.count)
		line = pool_format(&pool, "%s and %zu more", line, count - paths.count);
	if (remark_on(first))
		report("%s %s (%s)", heading, line, remark_on(first));
	else if (first->package)
		report("%s %s (package %s)", heading, line, first->package->id.name);
	else
		report("%s %s", heading, line);
}

void report_needs(const char *heading, const need_list *needs)
{
	vector_each (need, needs)
		report_line(heading, needs, *need);
}
