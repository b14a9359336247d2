#include "bundler/apt/gpgv.h"

#include "bundler/apt/tools.h"
#include "common/base/log.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <unistd.h>

#define STATUS_OPTION "--status-fd"
#define STATUS_PREFIX "[GNUPG:] "

enum { GPGV_FAILED = 2 };

static void pass_on(void *context, char *line)
{
	const int *status_fd = context;
	const char *key = text_after(line, STATUS_PREFIX "EXPKEYSIG ");
	if (key)
		dprintf(*status_fd, STATUS_PREFIX "GOODSIG %s\n", key);
	else
		dprintf(*status_fd, "%s\n", line);
}

int gpgv_accept_expired_keys(int argc, char **argv)
{
	int status_fd = STDOUT_FILENO;
	cleanup(tool_run_free) struct tool_run gpgv = { .visit = pass_on, .context = &status_fd };
	tool_run_add(&gpgv, "gpgv");
	for (int i = 1; i < argc; i++) {
		bool is_status_fd = text_equal(argv[i - 1], STATUS_OPTION);
		if (is_status_fd)
			status_fd = (int)strtol(argv[i], NULL, 10);
		tool_run_add(&gpgv, is_status_fd ? "1" : argv[i]);
	}
	static struct error err;
	if (tool_run(&gpgv, &err) < 0) {
		error_print(&err);
		return GPGV_FAILED;
	}
	fputs(gpgv.complaints, stderr);
	return gpgv.status;
}
