#include "bundler/base/scratch.h"

#include "common/base/files.h"
#include "common/base/path.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* The cleaner waits for the end of a pipe, which comes however this process ends. */
static void start_cleaner(struct scratch *scratch)
{
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) < 0)
		return;
	if (fork() == 0) {
		setsid();
		dup2(ends[0], STDIN_FILENO);
		close_descriptors_from(STDOUT_FILENO, CLOSE_NOW);
		if (read(STDIN_FILENO, &(char){ 0 }, 1) == 0)
			remove_tree(scratch->path);
		_exit(0);
	}
	close(ends[0]);
	scratch->cleaner_fd = ends[1];
}

static const char *chosen_folder;

void scratch_use_folder(const char *folder)
{
	chosen_folder = folder;
}

int scratch_open(struct scratch *scratch, struct error *err)
{
	*scratch = (struct scratch){ .cleaner_fd = -1 };
	/* It can hold gigabytes, and /tmp is often in memory. */
	const char *folder = chosen_folder ?: getenv("TMPDIR");
	if (!folder || !*folder)
		folder = access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
	cleanup_free char *template = path_join(folder, "holdall-root.XXXXXX");
	if (mkdtemp(template))
		scratch->path = realpath(template, NULL);
	if (!scratch->path)
		return fail_errno(err,
				  chosen_folder ? cure("check that path") :
						  cure("set TMPDIR to another directory"),
				  "cannot create a temporary directory in %s", folder);
	start_cleaner(scratch);
	return 0;
}

void scratch_close(struct scratch *scratch)
{
	if (!scratch->path)
		return;
	remove_tree(scratch->path);
	close_indirect(&scratch->cleaner_fd);
	free_indirect(&scratch->path);
}
