/* Finds out whether a run of a bundle depends on this host.
 *
 * The bundle runs with the host hidden. If that run has looked for something that the host has, its
 * changes are undone, and it runs again with the host visible. It passes if the results are the
 * same. docs/testing.md has the details. */
#pragma once

#include "bundler/experiment/needs.h"

enum conclusion {
	CONCLUSION_PASSES,
	CONCLUSION_DIFFERS, /* from the run that sees the host */
	CONCLUSION_UNPROVEN, /* the results cannot be compared, and it lacks parts of the program */
	CONCLUSION_FAILS_ANYWAY, /* also with the host visible */
};

enum experiment_kind {
	/* The user sees the first run's output. If it passes, one run's changes stay. */
	EXPERIMENT_FULL,
	/* Only the hidden run's status counts. */
	EXPERIMENT_ONCE,
	/* Like the first, but it shows nothing and leaves nothing. */
	EXPERIMENT_TRIAL,
};

struct experiment {
	enum conclusion conclusion;
	int hidden_status, visible_status;
	const char *culprit; /* the result that differs or cannot be compared */
	const char *sought_hardware; /* may be null */
	bool has_empty_listing; /* it passes because a fresh folder looks empty */
	bool sought_nothing;
	need_list needs;
	unsigned run_count;
	struct pool pool;
};

/* See needs_list for `added`. Free the experiment even after a failure. */
int experiment_make(struct experiment *experiment, struct subject *subject,
		    enum experiment_kind kind, const struct table *added, struct error *err);
void experiment_free(struct experiment *experiment);
