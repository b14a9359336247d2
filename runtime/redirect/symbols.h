/* Finds the libc's functions without dlsym, which old glibcs keep in another library, and which
 * allocates, clears dlerror, and before glibc 2.36 gives a function's oldest version. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The first definition in the libraries after this one, or null. If `version` is null or the
 * function has no such version, it gives the default one. */
void *symbol_find(const char *name, const char *version);
/* The same, kept in `cache`. For a function that the libc lacks, one that fails with ENOSYS. */
void *symbol_find_and_keep(const char *name, const char *version, void **cache);

#define NEXT_AS(type, name, version)                                              \
	({                                                                        \
		static void *cache;                                               \
		void *definition = __atomic_load_n(&cache, __ATOMIC_RELAXED);     \
		if (!definition)                                                  \
			definition = symbol_find_and_keep(name, version, &cache); \
		(type) definition;                                                \
	})
/* The current version of a libc function, never this library's wrapper. */
#define LIBC(name) NEXT_AS(__typeof__(&(name)), #name, NULL)

/* Whether it points to read-only data of the program itself, not of a library. */
bool is_constant_of_program(const void *address);
/* This library's own path. */
const char *own_path(void);
bool libc_is_glibc(void);
/* Whether a driver has brought a newer glibc, into which the bundle's modules do not fit. */
bool libc_is_the_hosts(void);
