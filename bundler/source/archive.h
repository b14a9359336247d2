/* Opens archives and packages with libarchive. Errors do not name the file; callers add that. */
#pragma once

#include "common/base/error.h"

#include <archive.h>

/* Null if it is no archive that holdall reads. */
struct archive *archive_open_file(const char *path, struct error *err);
/* The archive that is the content of the current member of `outer`. */
struct archive *archive_open_member(struct archive *outer, struct error *err);
/* The same two for the decompressed bytes, as one member, whatever they are. */
struct archive *archive_open_file_raw(const char *path, struct error *err);
struct archive *archive_open_member_raw(struct archive *outer, struct error *err);
void archive_close(struct archive **archive);

/* Fails with what libarchive has to say. */
int archive_fail(struct archive *archive, struct error *err);
/* Call these after the first header has been read. A .deb is an ar archive. */
bool archive_is_deb(struct archive *archive);
bool archive_is_rpm(struct archive *archive);
bool archive_is_zip(struct archive *archive);
