#pragma once

#include "common/format/bundle.h"

/* Prints what a bundle is and what it asks of the host. The manifest must be loaded. */
void bundle_print_summary(const struct bundle *bundle);
/* Prints one more line in the same columns. */
PRINTF(2) void summary_line(const char *label, const char *format, ...);
