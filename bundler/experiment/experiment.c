#include "bundler/experiment/experiment.h"

#include <stdlib.h>

struct session {
	struct experiment *experiment;
	const struct subject *subject;
	enum experiment_kind kind;
	const struct table *added;
	VECTOR(struct run *) runs; /* all but the last are undone */
	struct run *hidden, *visible; /* whose needs are listed */
};

static int undo_last_run(struct session *session, struct error *err)
{
	return session->runs.count ? journal_undo(&(*vector_last(&session->runs))->journal, err) :
				     0;
}

/* Null on failure. */
static struct run *run_next(struct session *session, struct sight sight, struct error *err)
{
	if (undo_last_run(session, err) < 0)
		return NULL;
	bool echoes = session->runs.count == 0 && session->kind != EXPERIMENT_TRIAL;
	struct run *run = xcalloc(1, sizeof *run);
	vector_push(&session->runs, run);
	return run_bundle(run, session->subject, sight, echoes, err) < 0 ? NULL : run;
}

/* Compares two runs, and repeats both until it is clear whether they differ. */
static int compare(struct session *session, const struct run *first, const struct run *second,
		   enum likeness *likeness, const char **culprit, struct error *err)
{
	cleanup_vector outcome_list firsts = { 0 }, seconds = { 0 };
	for (;;) {
		vector_push(&firsts, first->outcome);
		vector_push(&seconds, second->outcome);
		*likeness = outcomes_compare(&firsts, &seconds, culprit);
		if (*likeness != LIKENESS_UNDECIDED)
			return 0;
		first = run_next(session, first->sight, err);
		second = first ? run_next(session, second->sight, err) : NULL;
		if (!second)
			return -1;
	}
}

static void set_withheld(struct table *withheld, struct need *const *needs, size_t count,
			 bool is_withheld)
{
	for (size_t i = 0; i < count; i++)
		vector_each (file, &needs[i]->files)
			table_put(withheld, (*file)->key, is_withheld ? *file : NULL);
}

/* Finds, by halving, the needs without which the result changes. The others stay withheld. */
static int find_causes(struct session *session, struct table *withheld, struct need *const *needs,
		       size_t count, struct error *err)
{
	if (count == 0)
		return 0;
	set_withheld(withheld, needs, count, true);
	struct sight sight = session->visible->sight;
	sight.withheld = withheld;
	const struct run *without = run_next(session, sight, err);
	enum likeness likeness;
	const char *culprit;
	if (!without || compare(session, without, session->visible, &likeness, &culprit, err) < 0)
		return -1;
	if (likeness != LIKENESS_DIFFERENT)
		return 0;
	set_withheld(withheld, needs, count, false);
	if (count == 1) {
		vector_push(&session->experiment->needs, needs[0]);
		return 0;
	}
	size_t half = count / 2;
	if (find_causes(session, withheld, needs, half, err) < 0)
		return -1;
	return find_causes(session, withheld, needs + half, count - half, err);
}

/* The parts of the program go to the experiment, and all else to `others`. */
static void list_needs(struct session *session, need_list *others)
{
	struct experiment *experiment = session->experiment;
	cleanup_vector need_list all = { 0 };
	needs_list(session->hidden, session->visible, session->added, &experiment->pool, &all);
	vector_each (need, &all)
		vector_push((*need)->is_part ? &experiment->needs : others, *need);
}

static void list_needs_of_hidden_run(struct session *session)
{
	cleanup_vector need_list others = { 0 };
	session->hidden = session->visible = session->runs.items[0];
	list_needs(session, &others);
	if (session->hidden->outcome->status != 0)
		vector_each (need, &others)
			vector_push(&session->experiment->needs, *need);
}

static int explain_difference(struct session *session, struct error *err)
{
	struct experiment *experiment = session->experiment;
	cleanup_vector need_list others = { 0 };
	if (undo_last_run(session, err) < 0)
		return -1;
	list_needs(session, &others);
	cleanup(table_free) struct table withheld = { 0 };
	if (experiment->needs.count == 0 &&
	    find_causes(session, &withheld, others.items, others.count, err) < 0)
		return -1;
	/* With no cause, the host only has its own version of something that the bundle has too. */
	if (experiment->needs.count || experiment->hidden_status != 0)
		experiment->conclusion = CONCLUSION_DIFFERS;
	return 0;
}

/* A run that sees the host may still be unable to use it: a sandbox keeps it out, and another
 * root's programs do not run here. */
static bool is_kept_from_host(const struct subject *subject)
{
	return subject->bundle.launch.is_sandboxed ||
	       !source_is_host(subject->setup->origin->source);
}

static void judge_failures(struct session *session)
{
	cleanup_vector outcome_list hidden = { 0 }, visible = { 0 };
	vector_push(&hidden, session->hidden->outcome);
	vector_push(&visible, session->visible->outcome);
	const char *culprit;
	cleanup_vector need_list others = { 0 };
	session->experiment->conclusion = CONCLUSION_FAILS_ANYWAY;
	if (outcomes_compare(&hidden, &visible, &culprit) != LIKENESS_SAME ||
	    is_kept_from_host(session->subject))
		list_needs(session, &others);
}

static int compare_with_visible(struct session *session, struct sight sight,
				enum likeness *likeness, struct error *err)
{
	struct experiment *experiment = session->experiment;
	session->visible = run_next(session, sight, err);
	if (!session->visible)
		return -1;
	experiment->visible_status = session->visible->outcome->status;
	if (experiment->hidden_status != 0 && experiment->visible_status != 0)
		return 0;
	const char *culprit;
	if (compare(session, session->hidden, session->visible, likeness, &culprit, err) < 0)
		return -1;
	experiment->culprit = pool_copy(&experiment->pool, culprit);
	return 0;
}

static int judge_by_comparing(struct session *session, struct error *err)
{
	struct experiment *experiment = session->experiment;
	struct sight sight = { .sees_host = true };
	enum likeness likeness = LIKENESS_SAME;
	if (compare_with_visible(session, sight, &likeness, err) < 0)
		return -1;
	if (experiment->hidden_status != 0 && experiment->visible_status != 0) {
		judge_failures(session);
		return 0;
	}
	/* A program that lists the working directory is not wrong to find it empty. */
	if (likeness == LIKENESS_DIFFERENT && experiment->hidden_status == 0 &&
	    session->visible->listed_fresh_folder) {
		sight.keeps_listings_empty = true;
		experiment->has_empty_listing = true;
		if (compare_with_visible(session, sight, &likeness, err) < 0)
			return -1;
	}
	if (likeness == LIKENESS_DIFFERENT)
		return explain_difference(session, err);

	if (session->hidden->used_display)
		experiment->culprit = "what it shows on the display";
	else if (likeness == LIKENESS_SAME && session->subject->bundle.launch.is_sandboxed)
		experiment->culprit = "what it would do outside its sandbox";
	else if (likeness == LIKENESS_SAME)
		return 0;
	cleanup_vector need_list others = { 0 };
	list_needs(session, &others);
	if (experiment->needs.count)
		experiment->conclusion = CONCLUSION_UNPROVEN;
	return 0;
}

static int judge(struct session *session, struct error *err)
{
	struct experiment *experiment = session->experiment;
	struct run *hidden = run_next(session, (struct sight){ .sees_host = false }, err);
	if (!hidden)
		return -1;
	session->hidden = hidden;
	experiment->hidden_status = experiment->visible_status = hidden->outcome->status;
	experiment->sought_nothing = !hidden->sought.by_path.root;
	if (hidden->sought_hardware)
		experiment->sought_hardware = pool_copy(&experiment->pool, hidden->sought_hardware);
	if (!experiment->sought_nothing && session->kind != EXPERIMENT_ONCE)
		return judge_by_comparing(session, err);

	if (experiment->hidden_status != 0)
		experiment->conclusion = CONCLUSION_FAILS_ANYWAY;
	list_needs_of_hidden_run(session);
	return 0;
}

/* What stays must be the work of a run that was denied nothing. */
static int leave_changes(struct session *session, struct error *err)
{
	const struct run *last = *vector_last(&session->runs);
	const struct sight *sight = &last->sight;
	if (session->experiment->sought_nothing)
		return 0;
	if (session->kind == EXPERIMENT_ONCE)
		return undo_last_run(session, err);
	if (sight->sees_host && !sight->withheld && !sight->keeps_listings_empty &&
	    last->journal.changes.count)
		return 0;
	if (!last->has_changed_files)
		return 0;
	return run_next(session, (struct sight){ .sees_host = true }, err) ? 0 : -1;
}

int experiment_make(struct experiment *experiment, const struct subject *subject,
		    enum experiment_kind kind, const struct table *added, struct error *err)
{
	*experiment = (struct experiment){ .conclusion = CONCLUSION_PASSES };
	struct session session = {
		.experiment = experiment, .subject = subject, .kind = kind, .added = added
	};
	int result = judge(&session, err);
	/* The program may have hung for want of a file. */
	if (result < 0 && runs_interruption() && session.runs.count == 1)
		list_needs_of_hidden_run(&session);
	bool keeps_changes = result == 0 && experiment->conclusion == CONCLUSION_PASSES &&
			     kind != EXPERIMENT_TRIAL;
	if (keeps_changes)
		result = leave_changes(&session, err);
	if ((!keeps_changes || result < 0) && undo_last_run(&session, err) < 0)
		result = -1;

	experiment->run_count = (unsigned)session.runs.count;
	vector_each (run, &session.runs) {
		run_free(*run);
		free(*run);
	}
	free(session.runs.items);
	return result;
}

void experiment_free(struct experiment *experiment)
{
	free(experiment->needs.items);
	pool_free(&experiment->pool);
}
