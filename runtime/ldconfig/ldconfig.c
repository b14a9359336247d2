/* Stands in for `ldconfig -p`, which Python's ctypes and Triton run to look for a library.
 *
 * The host's answer would lack the packed libraries, and name others that the bundle cannot load.
 * This one lists the bundle's library path, which the host's drivers are linked into. It has the
 * shim's settings, and like the shim no libc. */
#include "runtime/shim/paths.h"

#include <linux/fcntl.h>
#include <linux/limits.h>

#if defined(__x86_64__)
#define KIND "libc6,x86-64"
#elif defined(__i386__)
#define KIND "libc6"
#elif defined(__aarch64__)
#define KIND "libc6,AArch64"
#endif

/* Callers take the first name that fits, and expect the soname. So libz.so.1 goes before
 * libz.so.1.2 and libz.so.1.2.13, and libz.so comes last. */
enum rank { ONE_NUMBER, TWO_NUMBERS, MORE_NUMBERS, NO_NUMBER, NO_LIBRARY };

/* What getdents64 gives. */
struct folder_entry {
	uint64_t inode, next;
	uint16_t size;
	uint8_t type;
	char name[];
};

void _start(void);

static enum rank rank_of(const char *name)
{
	while (*name && !after_prefix(name, ".so."))
		if (after_prefix(name++, ".so") && name[2] == '\0')
			return NO_NUMBER;
	if (!*name)
		return NO_LIBRARY;
	enum rank rank = ONE_NUMBER;
	for (name = after_prefix(name, ".so."); *name && rank < MORE_NUMBERS; name++)
		if (*name == '.')
			rank++;
	return rank;
}

/* A name such as libc.so may be a linker script, and a link to the host may lead nowhere. */
static bool is_elf_file(long folder, const char *name)
{
	long fd = SYSTEM_CALL(openat, folder, name, O_RDONLY | O_LARGEFILE);
	if (fd < 0)
		return false;
	char start[SELFMAG + 1] = "";
	SYSTEM_CALL(read, fd, start, SELFMAG);
	SYSTEM_CALL(close, fd);
	return after_prefix(start, ELFMAG) != NULL;
}

static void print_library(const char *folder, const char *name)
{
	print(1, "\t");
	print(1, name);
	print(1, " (" KIND ") => ");
	print(1, folder);
	print(1, "/");
	print(1, name);
	print(1, "\n");
}

static void list_folder(const char *folder, enum rank rank)
{
	long fd = SYSTEM_CALL(openat, AT_FDCWD, folder, O_RDONLY | O_DIRECTORY);
	if (fd < 0)
		return;
	static char entries[16 * 1024] __attribute__((aligned(8)));
	long size;
	while ((size = SYSTEM_CALL(getdents64, fd, entries, sizeof entries)) > 0)
		for (long at = 0; at < size;) {
			const struct folder_entry *entry = (const void *)(entries + at);
			if (rank_of(entry->name) == rank && is_elf_file(fd, entry->name))
				print_library(folder, entry->name);
			at += entry->size;
		}
	SYSTEM_CALL(close, fd);
}

static void list_folders(const char *list, enum rank rank)
{
	static char folder[PATH_MAX];
	while (*list) {
		size_t length = 0;
		while (*list && *list != ':' && length < sizeof folder - 1)
			folder[length++] = *list++;
		folder[length] = '\0';
		list_folder(folder, rank);
		if (*list)
			list++;
	}
}

#ifndef __aarch64__
__attribute__((force_align_arg_pointer))
#endif
void _start(void)
{
	paths_find_host_folders(NULL);
	const char *folders = after_prefix(library_path_variable(NULL), "LD_LIBRARY_PATH=");
	/* Callers skip the first line. */
	print(1, "libs found in the bundle\n");
	for (enum rank rank = ONE_NUMBER; rank < NO_LIBRARY; rank++)
		list_folders(folders, rank);
	SYSTEM_CALL(exit_group, 0);
}
