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

/* The words as one line for a POSIX shell. */
NEVER_NULL char *shell_line(const string_list *words);
/* Appends an --add for each file that the bundle has for one of the user's reasons, or for its
 * folder where the bundle has all that is in that. */
void manifest_list_additions(const struct manifest *manifest, const char *reason, struct pool *pool,
			     string_list *paths);
