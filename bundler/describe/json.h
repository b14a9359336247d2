/* JSON output. */
#pragma once

#include "common/format/bundle.h"

#include <jansson.h>

/* A JSON string for any bytes: those that are not printable UTF-8 become \xNN. */
NEVER_NULL json_t *json_text(const char *text);
/* Prints the value and releases it. */
void json_print(json_t *value);

/* What `inspect --json` prints. The manifest must be loaded. */
NEVER_NULL json_t *json_of_bundle(const struct bundle *bundle);
