/* A temporary folder that is removed when holdall ends, even if it is killed. */
#pragma once

#include "common/base/error.h"

/* All zeros is none. */
struct scratch {
	char *path; /* a real path */
	int cleaner_fd;
};

/* From now on, makes them in this folder and not in TMPDIR. */
void scratch_use_folder(const char *folder);
/* Close it even after a failure. */
int scratch_open(struct scratch *scratch, struct error *err);
void scratch_close(struct scratch *scratch);
