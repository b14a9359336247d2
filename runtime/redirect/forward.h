/* Serves the paths of a call and passes it on. A signature says which argument is what, so one
 * function does this for nearly all wrappers and system calls. */
#pragma once

#include "runtime/redirect/serve.h"
#include "runtime/redirect/wrapper.h"

#include <stdint.h>

enum { MAX_ARGUMENTS = 6 };

enum result_kind {
	RESULT_NUMBER, /* -1 on failure */
	RESULT_POINTER, /* null on failure */
	RESULT_NEW_NAME, /* a number; the function fills in the path's XXXXXX */
	RESULT_NEW_PATH, /* the same, but it returns the path */
};

/* How flags change the use of a path. */
enum flags_kind {
	FLAGS_OF_OPEN,
	FLAGS_OF_FOPEN,
	FLAGS_OF_OPENAT2,
	FLAGS_OF_AT, /* AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH */
	FLAGS_OF_LINKAT,
	FLAGS_OF_ACCESS,
};

/* Each field with a number names an argument: the first is 1, and 0 means none. */
struct signature {
	uint8_t dir, path, use; /* without a path, the call is about the open file `dir` */
	uint8_t new_dir, new_path, new_use; /* of link and rename */
	uint8_t flags, flags_kind;
	uint8_t stream; /* freopen's, which it opens again if it gets no path */
	uint8_t status, extended_status; /* the result of stat, or of statx */
	uint8_t result_kind;
	bool makes_hard_link;
};

typedef word any_function(word, word, word, word, word, word);

word forward(any_function *next, const struct signature *signature, word arguments[MAX_ARGUMENTS]);
word forward_system_call(long number, const struct signature *signature,
			 word arguments[MAX_ARGUMENTS]);

#define DEFINE_FORWARDER(id, name, version, ...)                                               \
	WRAPPER(word, id, word a1, word a2, word a3, word a4, word a5, word a6)                \
	{                                                                                      \
		static const struct signature signature = { __VA_ARGS__ };                     \
		word arguments[MAX_ARGUMENTS] = { a1, a2, a3, a4, a5, a6 };                    \
		return forward(NEXT_AS(any_function *, name, version), &signature, arguments); \
	}
#define FORWARD(name, ...) ANY_VERSION(DEFINE_FORWARDER, name, __VA_ARGS__)
/* The function and its twin for large files. */
#define FORWARD_BOTH(name, ...) FORWARD(name, __VA_ARGS__) FORWARD(name##64, __VA_ARGS__)

/* Parts of signatures */
#define PATH_FIRST .path = 1
#define DIR_AND_PATH .dir = 1, .path = 2
#define OPEN_FILE .dir = 1
#define FLAGS(number, kind) .flags = number, .flags_kind = FLAGS_OF_##kind
#define RETURNS_POINTER .result_kind = RESULT_POINTER

/* Asking costs nothing but time, so the host can be asked first. */
#define ASKS .use = USE_TRIES_HOST_FIRST
#define CHANGES .use = USE_CHANGES
#define CHANGES_NAME .use = USE_CHANGES | USE_LINK_ITSELF
#define CREATES .use = USE_CREATES | USE_LINK_ITSELF
#define OVERWRITES .use = USE_WRITES | USE_REPLACES
#define RENAMES CHANGES_NAME, .new_use = USE_WRITES | USE_REPLACES | USE_LINK_ITSELF
#define LINKS CHANGES_NAME, .new_use = USE_CREATES | USE_LINK_ITSELF, .makes_hard_link = true
#define TWO_PATHS .path = 1, .new_path = 2
#define TWO_DIRS_AND_PATHS .dir = 1, .path = 2, .new_dir = 3, .new_path = 4
