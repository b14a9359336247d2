#include "common/base/child.h"

#include "common/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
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

static pid_t start(const struct child *child, int input_fd, int output_fd, int complaints_fd)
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
	posix_spawn_file_actions_adddup2(&actions, input_fd, STDIN_FILENO);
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

/* Closes the descriptor. Returns 0, or the number of the error. */
static int feed(const struct child *child, int fd)
{
	FILE *input = must_exist(fdopen(fd, "w"));
	struct sigaction callers;
	sigaction(SIGPIPE, &(struct sigaction){ .sa_handler = SIG_IGN }, &callers);
	int failure = child->feed && child->feed(child->context, input) < 0 ? errno : 0;
	fclose(input);
	sigaction(SIGPIPE, &callers, NULL);
	return failure;
}

static int open_pipe(int *read_end, int *write_end)
{
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) < 0)
		return -1;
	*read_end = ends[0];
	*write_end = ends[1];
	return 0;
}

int child_run(const struct child *child, char **complaints)
{
	*complaints = NULL;
	cleanup_fd int complaints_fd = memfd_create("complaints", MFD_CLOEXEC);
	cleanup_fd int its_input = -1, to_child = -1, from_child = -1, its_output = -1;
	if (complaints_fd < 0 || open_pipe(&its_input, &to_child) < 0 ||
	    open_pipe(&from_child, &its_output) < 0)
		return -1;
	pid_t process = start(child, its_input, its_output, complaints_fd);
	close_indirect(&its_input);
	close_indirect(&its_output);
	if (process < 0)
		return -1;

	int failure = feed(child, steal_fd(&to_child));
	read_lines(child, steal_fd(&from_child));
	int status;
	if (waitpid(process, &status, 0) < 0)
		return -1;
	errno = failure;
	if (failure)
		return -1;
	*complaints = read_whole_file(complaints_fd, LONGEST_COMPLAINTS, NULL) ?: xstrdup("");
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
