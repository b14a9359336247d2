/* The library's own system calls. They pass no wrapper, keep errno and cannot be cancelled. */
#pragma once

#include "runtime/redirect/libc_headers.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>
#include <sys/syscall.h>

/* Gives the call's result, or the negated error number. */
long kernel_call(long number, ...);

long kernel_stat(int dir_fd, const char *path, large_stat *status, int flags);
/* Opens without waiting on a FIFO. */
long kernel_open(int dir_fd, const char *path, int flags);
void kernel_close(long fd);

bool path_exists_at(int dir_fd, const char *path);
/* Under Landlock a file can exist and still not be opened, and then the host has none to give. */
bool path_can_be_read(const char *path);
bool path_is_program(const char *path);
/* Whether it is a folder that can be listed and holds a name that does not start with a dot. */
bool folder_has_contents(const char *path);
/* Reads the start of a file as a string, which is empty on failure; returns its length. */
size_t read_start(const char *path, char *text, size_t size);
/* Like mkdir -p for the path's first `length` bytes. It changes the path only while it runs. */
void folders_make(char *path, size_t length, mode_t mode);
