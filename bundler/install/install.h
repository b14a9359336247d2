/* Finishes a root as the installer of its unpacked packages would have, but runs nothing of them.
 *
 * Each step writes the same bytes for the same packages. */
#pragma once

#include "bundler/source/writing.h"

/* Does nothing for a source without such packages. */
int install_finish(struct source *source, struct error *err);

/* The steps that have a file of their own. The one for the LSB's loaders is in install.c. */
int install_script_results(struct source *source, struct error *err);
int install_note_generators(struct source *source, struct error *err);
int install_dpkg_database(struct source *source, struct error *err);
int install_mime_database(struct source *source, struct error *err);
int install_image_loaders(struct source *source, struct error *err);
int install_schemas(struct source *source, struct error *err);
