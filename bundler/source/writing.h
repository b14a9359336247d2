/* Adds files to a root that was unpacked. A folder that the user named is never changed. */
#pragma once

#include "bundler/source/source.h"

/* Both replace what is there, make the folders on the way, and take an absolute path. */
int source_write_file(struct source *source, const char *path, const void *data, size_t size,
		      struct error *err);
int source_write_link(struct source *source, const char *path, const char *target,
		      struct error *err);
/* Counts a file that its install script would make among a package's own. */
void source_add_to_package(struct source *source, struct unpacked_package *package,
			   const char *path);
void source_note_passed_over(struct source *source, struct unpacked_package *package,
			     const char *program);
/* Makes a root that is only of archives into a lasting folder. Its scratch folder must be on the
 * same file system. */
int source_move_root(struct source *source, const char *folder, struct error *err);
