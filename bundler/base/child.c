#include "bundler/base/child.h"

#include "common/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_COMPLAINTS = 16 << 20 };

static bool is_overridden(const char *const *variables, const char *variable)
{
	size_t length = strcspn(variable, "=") + 1;
	for (; variables && *variables; variables++)
		if (strncmp(*variables, variable, length) == 0)
			return true;
	return false;
}

static pid_t start(const struct child *child, int output_fd, int complaints_fd)
{
	cleanup_vector string_list variables = { 0 };
	for (const char *const *own = child->variables; own && *own; own++)
		vector_push(&variables, *own);
	for (char **callers = environ; *callers; callers++)
		if (!is_overridden(child->variables, *callers))
			vector_push(&variables, *callers);
	vector_push(&variables, NULL);

	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, complaints_fd, STDERR_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	if (child->folder)
		posix_spawn_file_actions_addchdir_np(&actions, child->folder);
	pid_t process;
	int failure = posix_spawnp(&process, child->arguments[0], &actions, NULL,
				   (char **)child->arguments, (char **)variables.items);
	posix_spawn_file_actions_destroy(&actions);
	errno = failure;
	return failure ? -1 : process;
}

static void read_lines(const struct child *child, int fd)
{
	FILE *output = must_exist(fdopen(fd, "r"));
	cleanup_free char *line = NULL;
	size_t room = 0;
	for (ssize_t length; (length = getline(&line, &room, output)) > 0;) {
		if (line[length - 1] == '\n')
			line[length - 1] = '\0';
		if (child->visit)
			child->visit(child->context, line);
	}
	fclose(output);
}

int child_run(const struct child *child, char **complaints)
{
	*complaints = NULL;
	cleanup_fd int complaints_fd = memfd_create("complaints", MFD_CLOEXEC);
	int ends[2];
	if (complaints_fd < 0 || pipe2(ends, O_CLOEXEC) < 0)
		return -1;
	cleanup_fd int read_end = ends[0];
	pid_t process = start(child, ends[1], complaints_fd);
	close_indirect(&ends[1]);
	if (process < 0)
		return -1;

	read_lines(child, steal_fd(&read_end));
	int status;
	if (waitpid(process, &status, 0) < 0)
		return -1;
	*complaints = read_whole_file(complaints_fd, LONGEST_COMPLAINTS, NULL) ?: xstrdup("");
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
