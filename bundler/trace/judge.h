/* Decides whether a file that a run used is part of the program. */
#pragma once

#include "bundler/trace/usage.h"

enum verdict {
	VERDICT_PART, /* of the program */
	VERDICT_NOISE, /* not worth a word: a folder, or a file that is gone */
	VERDICT_DEVICE,
	VERDICT_DRIVER,
	VERDICT_HOST_SETTING,
	VERDICT_SECRET,
	VERDICT_USERS,
	VERDICT_WRITTEN,
	VERDICT_COUNT,
};

/* Such as "secrets". */
const char *verdict_name(enum verdict verdict);

struct judge {
	struct source *source;
	const char *program; /* a real path in the source */
	const char *program_file; /* where the host has that program's bytes */
	string_list arguments; /* the real paths among those that the run was given */
};

/* Notes which of a run's arguments name files, also after "=". `folder` is where it ran. */
void judge_note_arguments(struct judge *judge, const char *folder, const string_list *arguments);
enum verdict judge_file(const struct judge *judge, const struct usage *usage,
			const struct used_file *file);
