/* The bytes of a planned file, with its edits. */
#pragma once

#include "bundler/plan/contents.h"

/* Fails if the file is no longer the one that was planned. Any thread may call it. */
int content_read(const struct source *source, const struct node *node, uint8_t *to, size_t size,
		 uint64_t offset, struct error *err);

/* Turns each file that repeats an earlier one into a copy of it. That goes by content and not by
 * hard links, so that the bundle does not depend on how the source stores them. */
int content_mark_copies(const struct source *source, const node_list *nodes, struct error *err);
