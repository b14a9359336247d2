/* The `pack` command that has made a bundle.
 *
 * A bundle's bytes must not depend on how its command was spelled or where it ran, so `pack` notes
 * that in an extended attribute of the file. Without the note, the manifest tells most of it. */
#pragma once

#include "common/format/bundle.h"

struct pack_command {
	const char *folder; /* in which it ran; null for any */
	string_list words; /* after "holdall", so the first is "pack" */
	bool is_reconstructed;
	struct pool pool;
};

/* Notes this process's own command line. Not every file system can keep it. */
void pack_command_note(const char *bundle_path, struct digest id);

/* The manifest must be loaded. */
void pack_command_read(struct pack_command *command, const struct bundle *bundle);
void pack_command_free(struct pack_command *command);

/* The path in the tree of what was given to `pack`: for a script that, and not its interpreter.
 * `*own_arguments` says how many of the command's arguments only serve to start the script. */
const char *command_own_path(const struct command *packed, struct pool *pool,
			     size_t *own_arguments);

/* Appends the path of each file whose reason starts with this text, or that of its
 * folder where the bundle has all that is in that. */
void manifest_list_additions(const struct manifest *manifest, const char *reason, struct pool *pool,
			     string_list *paths);
