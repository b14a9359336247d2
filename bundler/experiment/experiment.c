#include "bundler/experiment/experiment.h"

#include "common/base/progress.h"

#include <stdlib.h>

/* How long to spend on finding out which parts of the program a result can do without. */
enum { SEARCH_MS = 5000 };

struct session {
	struct experiment *experiment;
	struct subject *subject;
	enum experiment_kind kind;
	const struct table *added;
	VECTOR(struct run *) runs; /* all but the last are undone */
	struct run *hidden, *visible; /* whose needs are listed */
	need_list needs;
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

static void set_withheld(struct table *granted, struct missing_need *const *needs, size_t count,
			 bool is_withheld)
{
	for (size_t i = 0; i < count; i++)
		vector_each (file, &needs[i]->files)
			table_put(granted, (*file)->key, is_withheld ? NULL : *file);
}

struct cause_search {
	/* What the visible run used, less what the result does not depend on. A run gets nothing
	 * else, or a second copy of a helper could stand in for the one that is withheld. */
	struct table granted;
	int64_t deadline; /* or 0 */
};

/* Finds, by halving, the needs without which the result changes. After the deadline it takes the
 * parts of the program on trust, and leaves the others to the next round. */
static int find_causes(struct session *session, struct cause_search *search,
		       struct missing_need *const *needs, size_t count, struct error *err)
{
	need_list *causes = &session->experiment->needs;
	if (count == 0 || (search->deadline && milliseconds_now() > search->deadline)) {
		for (size_t i = 0; i < count; i++)
			if (needs[i]->rank == RANK_PART)
				vector_push(causes, needs[i]);
		return 0;
	}
	set_withheld(&search->granted, needs, count, true);
	struct sight sight = session->visible->sight;
	sight.granted = &search->granted;
	const struct run *without = run_next(session, sight, err);
	enum likeness likeness;
	const char *culprit;
	if (!without || compare(session, without, session->visible, &likeness, &culprit, err) < 0)
		return -1;
	if (likeness != LIKENESS_DIFFERENT)
		return 0;
	set_withheld(&search->granted, needs, count, false);
	if (count == 1) {
		vector_push(causes, needs[0]);
		return 0;
	}
	size_t half = count / 2;
	if (find_causes(session, search, needs, half, err) < 0)
		return -1;
	return find_causes(session, search, needs + half, count - half, err);
}

/* Appends those from one rank to another. */
static void list_needs(struct session *session, enum need_rank lowest, enum need_rank highest,
		       need_list *needs)
{
	if (session->needs.count == 0)
		needs_list(session->hidden, session->visible, session->added,
			   &session->experiment->pool, &session->needs);
	vector_each (need, &session->needs)
		if ((*need)->rank >= lowest && (*need)->rank <= highest)
			vector_push(needs, *need);
}

static void list_parts(struct session *session)
{
	list_needs(session, RANK_PART, RANK_PART, &session->experiment->needs);
}

static void list_needs_of_hidden_run(struct session *session)
{
	session->hidden = session->visible = session->runs.items[0];
	list_needs(session, session->hidden->outcome->status ? RANK_OTHER : RANK_PART, RANK_PART,
		   &session->experiment->needs);
}

static bool has_addition(const need_list *needs)
{
	vector_each (need, needs)
		if (!(*need)->obstacle)
			return true;
	return false;
}

static int explain_difference(struct session *session, struct error *err)
{
	need_list *causes = &session->experiment->needs;
	if (undo_last_run(session, err) < 0)
		return -1;
	cleanup_vector need_list likely = { 0 }, unlikely = { 0 };
	list_needs(session, RANK_OTHER, RANK_PART, &likely);
	list_needs(session, RANK_PROVIDED, RANK_PROVIDED, &unlikely);

	struct cause_search search = { .deadline = milliseconds_now() + SEARCH_MS };
	vector_each (file, &session->visible->sought.files)
		if ((*file)->real)
			table_add(&search.granted, (*file)->real->key);
	int result = find_causes(session, &search, likely.items, likely.count, err);
	bool was_late = milliseconds_now() > search.deadline;
	search.deadline = 0;
	if (result == 0 && was_late && !has_addition(causes)) {
		causes->count = 0;
		result = find_causes(session, &search, likely.items, likely.count, err);
	}
	if (result == 0 && causes->count == 0)
		result = find_causes(session, &search, unlikely.items, unlikely.count, err);
	table_free(&search.granted);
	return result;
}

static void judge_failures(struct session *session)
{
	cleanup_vector outcome_list hidden = { 0 }, visible = { 0 };
	vector_push(&hidden, session->hidden->outcome);
	vector_push(&visible, session->visible->outcome);
	const char *culprit;
	session->experiment->conclusion = CONCLUSION_FAILS_ANYWAY;
	/* Another root's programs do not run on this host, so seeing them is not enough. */
	if (outcomes_compare(&hidden, &visible, &culprit) != LIKENESS_SAME ||
	    session->visible->was_kept_from_host ||
	    !source_is_host(session->subject->setup->origin->source))
		list_parts(session);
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
	if (likeness == LIKENESS_DIFFERENT) {
		if (explain_difference(session, err) < 0)
			return -1;
		if (experiment->needs.count || experiment->hidden_status != 0) {
			experiment->conclusion = CONCLUSION_DIFFERS;
			return 0;
		}
		/* The host only has its own version of something that the bundle has too. */
		likeness = LIKENESS_SAME;
	}

	if (session->hidden->used_display)
		experiment->culprit = "its output on the display";
	else if (likeness == LIKENESS_SAME && session->visible->was_kept_from_host)
		experiment->culprit = "its behaviour without its sandbox or mounts";
	else if (likeness == LIKENESS_SAME)
		return 0;
	list_parts(session);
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
	experiment->sought_nothing = table_is_empty(&hidden->sought.by_path);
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
	if (sight->sees_host && !sight->granted && !sight->keeps_listings_empty &&
	    last->journal.changes.count)
		return 0;
	if (!last->has_changed_files)
		return 0;
	return run_next(session, (struct sight){ .sees_host = true }, err) ? 0 : -1;
}

int experiment_make(struct experiment *experiment, struct subject *subject,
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
	free(session.needs.items);
	return result;
}

void experiment_free(struct experiment *experiment)
{
	free(experiment->needs.items);
	pool_free(&experiment->pool);
}
