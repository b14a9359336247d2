/* Starts programs as the wrappers of exec and posix_spawn do. */
#pragma once

#include <spawn.h>

/* As execveat. */
int exec_at(int dir_fd, const char *path, char *const arguments[], char *const environment[],
	    int flags);
/* As posix_spawn, with the process's own environment. */
int exec_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
	       const posix_spawnattr_t *attributes, char *const arguments[]);
