#pragma once

#include "common/format/bundle.h"

/* Checks every byte of the bundle, and every file in it, against its SHA-256. */
int bundle_verify(struct bundle *bundle, struct error *err);
