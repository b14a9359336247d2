#include "bundler/describe/json_stream.h"

#include "common/base/memory.h"

#include <stdio.h>
#include <string.h>

enum { INDENT = 2 };

static void start_line(const struct json_stream *stream)
{
	printf("\n%*s", stream->depth * INDENT, "");
}

static void start_member(struct json_stream *stream, const char *key)
{
	if (stream->has_members)
		putchar(',');
	if (stream->depth > 0)
		start_line(stream);
	if (key)
		printf("\"%s\": ", key);
	stream->has_members = true;
}

static void begin(struct json_stream *stream, const char *key, char bracket)
{
	start_member(stream, key);
	putchar(bracket);
	stream->depth++;
	stream->has_members = false;
}

static void end(struct json_stream *stream, char bracket)
{
	stream->depth--;
	if (stream->has_members)
		start_line(stream);
	putchar(bracket);
	/* What was just closed is a member of its parent. */
	stream->has_members = true;
	if (stream->depth == 0)
		putchar('\n');
}

void json_stream_begin_object(struct json_stream *stream, const char *key)
{
	begin(stream, key, '{');
}

void json_stream_end_object(struct json_stream *stream)
{
	end(stream, '}');
}

void json_stream_begin_array(struct json_stream *stream, const char *key)
{
	begin(stream, key, '[');
}

void json_stream_end_array(struct json_stream *stream)
{
	end(stream, ']');
}

void json_stream_put(struct json_stream *stream, const char *key, json_t *value)
{
	cleanup_free char *text =
		must_exist(json_dumps(value, JSON_INDENT(INDENT) | JSON_ENCODE_ANY));
	json_decref(value);
	start_member(stream, key);
	/* A newline in a string is escaped, so each one here starts a line of the layout. */
	for (char *rest = text; rest;) {
		fputs(strsep(&rest, "\n"), stdout);
		if (rest)
			start_line(stream);
	}
}
