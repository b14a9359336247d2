/* The modes and times that the entries of an unpacked tree get. */
#pragma once

#include "common/format/manifest.h"

#include <sys/types.h>
#include <time.h>

struct tree_style {
	bool is_writable;
	/* Whether files with the same bytes are hard links of each other. */
	bool links_small_copies, links_large_copies;
	time_t modified; /* of every entry that has no time of its own */
	time_t accessed; /* 0 leaves it to the file system */
};

/* A time for `modified`. It lies just in the past, so that any later write changes a file's time,
 * however coarse the clock is. */
time_t style_time_now(void);

bool style_links_copy(const struct tree_style *style, const struct manifest *manifest,
		      const struct entry *copy);
mode_t style_file_mode(const struct tree_style *style, const struct entry *entry);

/* For futimens and utimensat. `entry` is null for the tree's root. */
struct file_times {
	struct timespec pair[2];
};
struct file_times style_times(const struct tree_style *style, const struct entry *entry);

/* Makes every folder read-only, and gives folders and links their times. */
int style_seal_tree(const struct tree_style *style, const struct manifest *manifest, int dir_fd,
		    mode_t root_mode, struct error *err);
