/* Decides whether a file that a run used is part of the program. */
#pragma once

#include "bundler/resolve/resolver.h"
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
	struct resolver *resolver;
	const struct source_path *program; /* its real path, where it is installed */
	const struct source_path *program_file; /* where its bytes can be read */
	source_path_list arguments; /* the real paths among those that the run was given */
};

/* Notes which of a run's arguments name files, also after "=". `folder` is where it ran. */
void judge_note_arguments(struct judge *judge, const struct source_path *folder,
			  const string_list *arguments);
void judge_free(struct judge *judge);

enum verdict judge_file(const struct judge *judge, const struct usage *usage,
			const struct used_file *file);
/* The `enum driver_kind` of a library that a run has opened, or 0. */
uint32_t judge_driver_kind(struct resolver *resolver, const struct source_path *path);
