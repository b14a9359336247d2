/* The machines that holdall packs for, and what each is called where.
 *
 * Code that runs without a libc may use the macro, and nothing else from here. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The name of the machine that this code is compiled for. */
#if defined(__x86_64__)
#define MACHINE_NAME "x86_64"
#elif defined(__i386__)
#define MACHINE_NAME "i386"
#elif defined(__aarch64__)
#define MACHINE_NAME "aarch64"
#endif

struct machine {
	uint32_t number; /* as in an ELF header */
	uint32_t family; /* the machine whose kernel and stub serve this one */
	uint8_t word_size;
	uint16_t ld_cache_flags[2]; /* that mark its libraries in ld.so.cache */
	const char *name; /* in bundles, file names and Debian's library folders */
	const char *title; /* for people */
	const char *platform; /* the loader's $PLATFORM on the oldest processor */
	const char *debian_name;
	const char *oci_name;
	const char *glibc_loader;
	const char *musl_loader;
};

/* By its ELF number; null for a machine that holdall does not pack. */
const struct machine *machine_find(uint32_t number);
/* Both are null likewise. */
const struct machine *machine_of_debian(const char *debian_name);
const char *machine_name(uint32_t number);
uint32_t machine_family(uint32_t number);
const struct machine *machine_of_host(void);
/* Whether this host's kernel is of that machine's family. */
bool machine_is_native(uint32_t number);
