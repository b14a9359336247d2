/* Prints one JSON document piece by piece, so that its size costs no memory. The text is what
 * json_print gives for the whole.
 *
 * `key` is a plain ASCII name inside an object, and null elsewhere. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* All zeros is the start of a document. */
struct json_stream {
	int depth;
	bool has_members; /* the innermost open object or array */
};

void json_stream_begin_object(struct json_stream *stream, const char *key);
void json_stream_end_object(struct json_stream *stream);
void json_stream_begin_array(struct json_stream *stream, const char *key);
void json_stream_end_array(struct json_stream *stream);
/* Prints the value and releases it. */
void json_stream_put(struct json_stream *stream, const char *key, json_t *value);
