/* One run of a bundle, with the host hidden or visible. */
#pragma once

#include "bundler/experiment/journal.h"
#include "bundler/experiment/outcome.h"
#include "bundler/experiment/subject.h"
#include "bundler/trace/usage.h"

struct sight {
	/* The run also sees the host's files, and finds the origin's where the tree lacks them. */
	bool sees_host;
	/* If not null, it gets only these, by the keys of their real paths in the origin. */
	const struct table *granted;
	/* And the fresh folders still list only what the view has. */
	bool keeps_listings_empty;
};

struct run {
	struct subject *subject;
	struct sight sight;
	struct outcome *outcome;
	struct journal journal;

	/* What it asked for beyond the view, and the host or the origin has. */
	struct usage sought;
	struct table used_in_tree; /* by the manifest's paths */
	const char *sought_hardware; /* the first such path, or null */
	bool listed_fresh_folder; /* one that holds more than the view has */
	bool used_display;
	bool was_kept_from_host; /* by its own sandbox or mounts, whatever its sight */
	bool has_changed_files;

	struct table created; /* real paths, each with all that lies under it */
	struct table remade_folders; /* hidden ones that it has made again, and so finds empty */
	/* A file that it creates under a hidden file's name gets another name: by the first, the
	 * second. */
	struct table aliases;
	struct table names_of_aliases;
	bool has_failed;
	struct error failure;
	struct pool pool;
};

/* Leaves the run's changes in place, and its journal open. Free the run even after a failure. The
 * user sees what it prints only with `echoes`. */
int run_bundle(struct run *run, struct subject *subject, struct sight sight, bool echoes,
	       struct error *err);
void run_free(struct run *run);

/* From now on, a signal that would end holdall ends the program and fails the run instead, so that
 * its changes can be undone. */
void runs_catch_signals(void);
/* The signal that has come, or 0. */
int runs_interruption(void);
