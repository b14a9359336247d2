/* What is known of a cached tree, which lets most starts skip comparing it with its bundle.
 *
 * A first start does not wait for the disk, so a tree is trusted only in the boot that wrote it,
 * until a later boot has compared it. A write changes a file's time, so the state also holds two
 * checksums of modes, sizes and times: one of all entries, which is tested daily, and one of the
 * watched files, which every start tests. */
#pragma once

#include "common/format/bundle.h"

/* Whether the tree can run with no further check. It takes a few system calls. */
bool tree_state_allows_start(const struct launch *launch, int dir_fd);

enum tree_verdict {
	VERDICT_UNCHANGED,
	VERDICT_OTHER_BOOT, /* unchanged, but its content may never have reached the disk */
	VERDICT_CHANGED, /* some entry has another mode, size or time */
	VERDICT_UNKNOWN, /* it has no state */
};
/* Looks at the status of every entry. */
enum tree_verdict tree_state_judge(const struct manifest *manifest, int dir_fd);

/* Whether no power cut can have emptied its files. */
bool tree_state_vouches_for_data(int dir_fd);

/* The next functions only save later work, so they report no failure. */

/* For a tree that this boot has written or changed, and that matches its bundle. */
void tree_state_record(const struct manifest *manifest, const string_list *watched, int dir_fd);
/* For a tree of another boot that has proved to match: no later boot need compare it. */
void tree_state_record_on_disk(const struct manifest *manifest, int dir_fd);
/* Puts off the next daily check. */
void tree_state_touch(int dir_fd);
/* Makes the next start compare the tree. */
void tree_state_forget(int dir_fd);
