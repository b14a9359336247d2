/* Checks an archive against the checksums that it carries.
 *
 * Unpacking alone does not: libarchive ignores gzip's CRC and a package's own digests, and stops at
 * the end of a tar stream, which comes before the compressor's checksum. */
#pragma once

#include "common/base/error.h"

/* Errors do not name `path`. */
int integrity_check(const char *path, struct error *err);
