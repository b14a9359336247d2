/* Decides whose a file is that a run used: the program's, the host's or the user's. */
#pragma once

#include "bundler/packages/packages.h"
#include "bundler/resolve/resolver.h"
#include "bundler/trace/usage.h"
#include "bundler/trace/verdict.h"

struct judge {
	struct resolver *resolver;
	struct packages *packages;
	const struct source_path *program; /* its real path, where it is installed */
	const struct source_path *program_file; /* where its bytes can be read */
	const struct source_path *working_folder; /* of the run */
	source_path_list arguments; /* the real paths among those that the run was given */
};

void judge_note_arguments(struct judge *judge, const string_list *arguments);
void judge_free(struct judge *judge);

enum verdict judge_file(const struct judge *judge, const struct usage *usage,
			const struct used_file *file);
/* The `enum driver_kind` of a library that a run has opened, or 0. */
uint32_t judge_driver_kind(struct resolver *resolver, const struct source_path *path);
/* For the real path of a regular file. */
bool judge_is_secret(const struct judge *judge, const struct source_path *real);
/* Whether a folder is the home or the working directory, or lies above one of them. */
bool judge_is_users_base(const struct judge *judge, const struct source_path *folder);
/* The package that installed a path or, if it is a link, what it leads to; null if none did. */
const struct installed_package *judge_owner(const struct judge *judge,
					    const struct source_path *path);
