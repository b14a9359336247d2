/* Does a step for each entry of a manifest, on all cores if there are many. */
#pragma once

#include "common/format/manifest.h"

/* Returns -1 with errno set on failure. */
typedef int entry_step(void *context, const struct entry *entry);

/* It stops at the first failure, and reports that as one to write the entry. */
int entry_job_run(const struct manifest *manifest, entry_step *step, void *context,
		  struct error *err);
int entry_fail_to_write(const struct entry *entry, struct error *err);
