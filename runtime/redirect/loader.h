/* The paths that a program hands to the loader of another: LD_PRELOAD, LD_LIBRARY_PATH and
 * LD_AUDIT. The loader opens them out of our sight, so a packed program is started with the tree's
 * paths there, and this library gives it back the original ones. */
#pragma once

#include "runtime/redirect/buffer.h"

/* The room that loader_serve_variable needs; 0 if the variable is not the loader's. */
size_t loader_variable_size(const char *variable);
void loader_serve_variable(const char *variable, struct buffer *served);
