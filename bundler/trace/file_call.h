/* A system call that names files, as the tracer shows it to its observer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* The order matters to the two functions below. */
enum action {
	ACTION_LOOK, /* stat, access, readlink, chdir */
	ACTION_READ,
	ACTION_LIST,
	ACTION_MAP_CODE,
	ACTION_RUN,
	ACTION_CONNECT,
	ACTION_SET_STATUS, /* mode, owner, times or attributes */
	ACTION_EDIT, /* a file that must exist */
	ACTION_REMOVE, /* also the source of a rename */
	ACTION_WRITE, /* a file that need not exist */
	ACTION_APPEND, /* likewise, without reading it */
	ACTION_REPLACE, /* the target of a rename */
	ACTION_CREATE, /* a name that must not exist */
	ACTION_MAKE_FOLDER,
};

static inline bool action_changes(enum action action)
{
	return action >= ACTION_SET_STATUS;
}

static inline bool action_may_create(enum action action)
{
	return action >= ACTION_WRITE;
}

enum { NO_ARGUMENT = -1 };

/* The tracer frees the strings. */
struct call_path {
	char *text; /* absolute, as the process would say it */
	enum action action;
	bool follows_link; /* in its last part */
	bool is_descriptor; /* the call names no file, and `text` is where its descriptor leads */
	int argument; /* that points to the path; with NO_ARGUMENT it cannot be replaced */
	char *replacement; /* the observer may set a path for the kernel to use instead */
	char *real; /* for the observer's own use */
};

struct file_call {
	pid_t thread;
	const char *program; /* what the process is running */
	struct call_path paths[2];
	size_t path_count;
	bool exchanges; /* a rename that swaps its two paths */
	/* The observer may answer in the kernel's place, with an errno or with 0 for success. */
	bool is_answered;
	int answer;
};
