/* The text of --arg and --env: ${KEY} stands for a value, and $${ for a literal "${". */
#pragma once

#include "common/base/error.h"

/* Appends the value of `key` to `out`. `*rest` is the text after the key; it may use some up. */
typedef void template_filler(void *context, const char *key, const char **rest, byte_buffer *out);
/* The one parser. A "${" that is never closed stays as it is. */
NEVER_NULL char *template_fill(const char *text, template_filler *fill, void *context);

/* For the key NAME, that variable, or "" if it is unset. NAME:-TEXT gives TEXT for an empty one. */
NEVER_NULL const char *template_variable(const char *key);
/* ${ROOT} and ${BUNDLE} are the two paths; any other key is a variable. */
NEVER_NULL char *template_expand(const char *text, const char *root, const char *bundle);
/* Fails if a "${" has no name or no end. */
int template_check(const char *text, struct error *err);
/* The template that expands to exactly this text. */
NEVER_NULL char *template_escape(const char *text);
