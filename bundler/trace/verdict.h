/* Whose a file is that a run used. */
#pragma once

#include "bundler/source/source.h"

enum verdict {
	VERDICT_PART, /* of the program */
	VERDICT_DEFAULT, /* a setting that came with the program, and that a host may override */
	VERDICT_NOISE, /* not worth a word: a folder, or a file that is gone */
	VERDICT_USERS,
	VERDICT_SECRET,
	VERDICT_LOCAL_SETTING, /* of the program, but made or changed on this host */
	VERDICT_HOST_SETTING,
	VERDICT_DRIVER,
	VERDICT_ARGUMENT,
	VERDICT_WRITTEN,
	VERDICT_DEVICE,
};

struct judged_file {
	const struct source_path *path;
	enum verdict verdict;
};
