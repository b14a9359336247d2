/* Finds and runs apt's programs: those that the single-file release carries, or else the host's. */
#pragma once

#include "common/base/child.h"
#include "common/base/error.h"

/* The path of "apt-get", "apt-config", "apt-helper" or "gpgv", or of the folder "keyrings". */
NEVER_NULL char *tool_path(const char *name);

struct tool_run {
	string_list arguments; /* the first is the tool's name */
	const char *configuration; /* a file that replaces the host's settings; or null */
	line_visitor *visit;
	void *context;

	/* The result. */
	int status;
	char *complaints; /* its standard error, in English */
};

/* Fails only if the tool cannot be started. */
int tool_run(struct tool_run *run, struct error *err);
void tool_run_free(struct tool_run *run);
#define tool_run_add(run, ...) tool_run_add_all(run, (const char *[]){ __VA_ARGS__, NULL })
void tool_run_add_all(struct tool_run *run, const char *const *arguments);
/* apt's errors and warnings, on one line. */
NEVER_NULL char *tool_run_cause(const struct tool_run *run);
