/* Does what mentions_in_strings does, on all cores. A GPU library has hundreds of megabytes of
 * data. */
#pragma once

#include "bundler/mentions/mentions.h"

/* Any thread may ask it, with the sink's context. */
typedef bool mention_filter(const void *context, enum mention_kind kind, enum mention_form form,
			    const char *text);

/* `bytes` must lie in a mapping of a file. The sink gets what passes the filter, in the order of
 * the bytes and in the caller's thread. */
void string_scan(struct cursor bytes, mention_filter *filter, const struct mention_sink *sink);
