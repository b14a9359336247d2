/* A library that is nothing but a need for another, by its path. Unlike a link, it lets the other
 * see its own path, and dlsym on its handle still finds the other's symbols. */
#pragma once

#include <stdint.h>

/* Leaves the file alone if it is right already. */
int forwarder_write(const char *path, uint32_t machine, const char *target);
