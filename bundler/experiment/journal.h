/* Keeps what a run is about to change, so that the next run can start from the same files. */
#pragma once

#include "bundler/base/table.h"
#include "common/base/error.h"

/* All zeros but the folder is an empty one. */
struct journal {
	const char *folder; /* for the copies */
	VECTOR(struct change *) changes;
	struct table saved; /* the paths that need not be saved again */
	struct table first; /* the first change of each path's content */
	struct pool pool;
};

/* Call these before the change, with real paths. The change must not be made if they fail. */
int journal_save(struct journal *journal, const char *path, struct error *err);
void journal_save_status(struct journal *journal, const char *path);
/* Call this after a rename, whose target has been saved unless the two were exchanged. */
void journal_note_move(struct journal *journal, const char *from, const char *to, bool exchanged);

/* Call this after a hard link is made: a write to the new name changes an old file. */
void journal_note_link(struct journal *journal, const char *path);

/* Appends each path whose content may have changed. */
void journal_list(const struct journal *journal, string_list *paths);
/* Where a copy is of the regular file that was at a path before the run, or null. */
const char *journal_original(const struct journal *journal, const char *path);

/* Puts everything back, the last change first. */
int journal_undo(struct journal *journal, struct error *err);
/* Keeps the changes, and drops the copies. */
void journal_free(struct journal *journal);
