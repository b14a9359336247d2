/* Checks a bundle against its SHA-256s. */
#pragma once

#include "common/format/bundle.h"

/* That every byte of the file is as it was packed. */
int bundle_verify_bytes(struct bundle *bundle, struct error *err);
/* Also that the payload holds the files that the manifest lists. Only a forgery passes the first
 * check and fails this one. */
int bundle_verify(struct bundle *bundle, struct error *err);
