/* Gathering by mention. One gatherer reads each part for the names of other files, and the others
 * each judge one kind of name. */
#pragma once

#include "bundler/gather/gatherer.h"

extern const struct gatherer mentions_gatherer, named_programs_gatherer, named_libraries_gatherer,
	named_modules_gatherer, built_for_gatherer, named_paths_gatherer;

/* Why the file that a mention means is taken. */
NEVER_NULL const struct file_reason *
mention_reason(const struct gathering *so_far, const struct mention *mention, struct wants *wants);
/* Whether it means an executable file that is no library. */
bool mention_is_of_program(const struct gathering *so_far, const struct mention *mention);
/* False for a compiled file that has no way to start a packed program. */
bool part_can_start_programs(const struct gathering *so_far, const struct part *part);
