/* Caches that runtimes keep beside their sources: Python's bytecode, and Numba's machine code. The
 * cached tree is read-only, so new ones go to a folder that lasts as long as the tree does. */
#pragma once

#include "runtime/redirect/buffer.h"

bool path_is_cache(const char *path);
/* Takes a path in the tree. If that use of it belongs in the caches' folder, it changes the path,
 * makes the folders that a write needs, and returns true. */
bool caches_serve(struct buffer *path, unsigned use);
