/* JSON output. */
#pragma once

#include "bundler/describe/signer.h"

#include <jansson.h>

/* A JSON string for any bytes: those that are not printable UTF-8 become \xNN. */
NEVER_NULL json_t *json_text(const char *text);
/* The same for a path in the tree, which gets a leading slash. */
NEVER_NULL json_t *json_path(const char *path);
NEVER_NULL json_t *json_digest(const struct digest *digest);
/* Prints the value and releases it. */
void json_print(json_t *value);

/* Prints what `inspect --json` shows, one file at a time. The manifest must be loaded, and `signer`
 * is null unless it is signed. */
void json_print_bundle(const struct bundle *bundle, const struct signer *signer);
