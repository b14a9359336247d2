/* The redirect library, which the shim preloads in bundles that carry data or helpers.
 *
 * It has to load under any glibc or musl, so it names no symbol version and imports only plain
 * old functions. It may be called before any constructor and in the child of a vfork, so finding
 * a path never allocates or locks. */
#pragma once

#include "common/system/machines.h"
#include "runtime/redirect/table.h"

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* Defines the libc function `name` without clashing with the headers' own idea of it. */
#define EXPORT(result, name, ...)                                                              \
	__attribute__((visibility("default"))) result wrap_##name(__VA_ARGS__) __asm__(#name); \
	result wrap_##name(__VA_ARGS__)

/* The definition that this library hides, or the current version of any libc function. One that
 * the libc lacks fails with ENOSYS. */
void *next_definition(const char *name, void **cache);
#define NEXT_AS(type, name)                            \
	({                                             \
		static void *cache;                    \
		(type) next_definition(#name, &cache); \
	})
#define NEXT(name) NEXT_AS(__typeof__(&wrap_##name), name)
#define LIBC(name) NEXT_AS(__typeof__(&(name)), name)

/* This library's own path. */
const char *own_path(void);
/* Whether a driver has brought a newer glibc, into which the bundle's modules do not fit. */
bool libc_is_the_hosts(void);

enum purpose { TO_READ, TO_RUN };

/* `path` itself, or its replacement in `buffer`. It keeps errno. */
const char *redirect_path(const char *path, enum purpose purpose, char buffer[PATH_MAX]);
/* A setting's path in `buffer`, "" if it has none, or null if the bundle lacks the setting. */
const char *redirect_setting(const char *key, char buffer[PATH_MAX]);
#define SETTING(key, buffer) redirect_setting(key MACHINE_NAME, buffer)

/* The tree's root followed by two more parts; null if that is too long. */
const char *tree_path(const char *first, const char *second, char buffer[PATH_MAX]);
bool is_in_tree(const char *path);
/* These ask the kernel directly and keep errno. */
bool path_exists(const char *path); /* and can be read */
bool path_is_program(const char *path);
/* Reads the start of a file as a string, which is empty on failure; returns its length. */
size_t read_start(const char *path, char *text, size_t size);
