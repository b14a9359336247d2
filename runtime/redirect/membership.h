/* Whether a file lies in the cached tree, by whatever way the program reaches it.
 *
 * Nothing in that tree has a write bit, and few other files lack one. So most questions end after
 * one stat, and only the rest need a walk up to the tree's root. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

#define ANY_WRITE_BIT (S_IWUSR | S_IWGRP | S_IWOTH)

/* Whether the kernel would find the path there, or make it there. */
bool cached_tree_holds(int dir_fd, const char *path, bool follows_link);
/* For an open file, or the working folder. Without /proc it knows only folders. */
bool cached_tree_holds_fd(int fd);
