/* Finds the names of other files in a file's bytes. A mention is evidence, not proof: the caller
 * decides what it is worth. Nothing here does I/O. */
#pragma once

#include "common/base/cursor.h"

enum mention_kind {
	MENTION_PATH, /* absolute */
	MENTION_RELATIVE_PATH, /* with a slash in it */
	MENTION_LIBRARY, /* such as "libz.so.1", or "libz.so." where the version is added later */
	MENTION_NAME,
	MENTION_MODULE, /* as a relative path with no suffix, such as "JSON/PP" */
};

/* From weakest to strongest. */
enum mention_form {
	FORM_WORD, /* anywhere, maybe in prose */
	FORM_STRING, /* a string of its own */
	FORM_COMMAND, /* where a shell would run it, or an import that always runs */
};

struct mention_sink {
	/* `text` lasts only for the call. The same mention may come many times. */
	void (*add)(void *context, enum mention_kind kind, enum mention_form form,
		    const char *text);
	void *context;
};

/* In the zero-terminated strings of a compiled file. */
void mentions_in_strings(struct cursor bytes, const struct mention_sink *sink);
/* In source code or settings of any kind. Lines that start with "#" are passed over. */
void mentions_in_text(struct cursor bytes, const struct mention_sink *sink);
/* The commands that a shell script runs. */
void mentions_in_shell_script(struct cursor bytes, const struct mention_sink *sink);
/* The modules that a script imports. `interpreter` is its program's name; for an unknown language
 * there are none. */
void mentions_of_modules(struct cursor bytes, const char *interpreter,
			 const struct mention_sink *sink);

/* Whether the program of that name takes the Bourne shell's language. */
bool is_shell_name(const char *name);
/* The interpreter that a module with this file name is for; "" if that is not known. */
const char *language_of_module(const char *name);
