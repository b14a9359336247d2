#include "bundler/trace/system_calls.h"

#include "common/base/files.h"
#include "common/base/path.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <sys/mman.h>
#include <sys/uio.h>

enum { NONE = -1 };

enum flags_from {
	NO_FLAGS,
	NEXT_ARGUMENT,
	NEXT_POINTS_TO_THEM,
};

/* Where the path is not the first argument, the one before it is its folder. */
static const struct known_call {
	int x86_64, i386;
	int path_at;
	enum use use;
	enum flags_from flags;
} known_calls[] = {
	{ 2, 5, 0, USE_READ, NEXT_ARGUMENT }, /* open */
	{ 257, 295, 1, USE_READ, NEXT_ARGUMENT }, /* openat */
	{ 437, 437, 1, USE_READ, NEXT_POINTS_TO_THEM }, /* openat2 */
	{ 59, 11, 0, USE_RUN, NO_FLAGS }, /* execve */
	{ 322, 358, 1, USE_RUN, NO_FLAGS }, /* execveat */
	{ 4, 106, 0, USE_LOOKED, NO_FLAGS }, /* stat */
	{ 6, 107, 0, USE_LOOKED, NO_FLAGS }, /* lstat */
	{ NONE, 195, 0, USE_LOOKED, NO_FLAGS }, /* stat64 */
	{ NONE, 196, 0, USE_LOOKED, NO_FLAGS }, /* lstat64 */
	{ 262, 300, 1, USE_LOOKED, NO_FLAGS }, /* fstatat */
	{ 332, 383, 1, USE_LOOKED, NO_FLAGS }, /* statx */
	{ 21, 33, 0, USE_LOOKED, NO_FLAGS }, /* access */
	{ 269, 307, 1, USE_LOOKED, NO_FLAGS }, /* faccessat */
	{ 439, 439, 1, USE_LOOKED, NO_FLAGS }, /* faccessat2 */
	{ 85, 8, 0, USE_WROTE, NO_FLAGS }, /* creat */
	{ 316, 353, 3, USE_WROTE, NO_FLAGS }, /* renameat2 */
	{ 264, 302, 3, USE_WROTE, NO_FLAGS }, /* renameat */
	{ 82, 38, -1, USE_WROTE, NO_FLAGS }, /* rename: its second argument, with no folder */
};

/* A read stops at the first page that is not mapped, if each page is a piece of its own. */
static bool read_memory(pid_t thread, uint64_t address, void *to, size_t size)
{
	size_t first = 4096 - address % 4096;
	first = first < size ? first : size;
	const struct iovec theirs[] = { { (void *)address, first },
					{ (void *)(address + first), size - first } };
	return process_vm_readv(thread, &(struct iovec){ to, size }, 1, theirs, COUNT(theirs), 0) >
	       0;
}

static char *read_path(pid_t thread, const struct known_call *known, const uint64_t arguments[6])
{
	char path[PATH_MAX + 1] = { 0 };
	if (!read_memory(thread, arguments[known->path_at < 0 ? 1 : known->path_at], path,
			 PATH_MAX) ||
	    !*path)
		return NULL;
	if (path[0] == '/')
		return xstrdup(path);
	int fd = known->path_at > 0 ? (int)arguments[known->path_at - 1] : AT_FDCWD;
	cleanup_free char *link = fd == AT_FDCWD ? xformat("/proc/%d/cwd", thread) :
						   xformat("/proc/%d/fd/%d", thread, fd);
	cleanup_free char *folder = read_link_at(AT_FDCWD, link);
	return folder && folder[0] == '/' ? path_join(folder, path) : NULL;
}

bool file_call_decode(pid_t thread, uint32_t audit_arch, uint64_t number,
		      const uint64_t arguments[6], struct file_call *call)
{
	enum { MMAP_X86_64 = 9, MMAP2_I386 = 192, PROTECTION_AT = 2, FD_AT = 4 };
	if (number == (audit_arch == AUDIT_ARCH_I386 ? MMAP2_I386 : MMAP_X86_64) &&
	    (arguments[PROTECTION_AT] & PROT_EXEC)) {
		cleanup_free char *link = xformat("/proc/%d/fd/%d", thread, (int)arguments[FD_AT]);
		*call = (struct file_call){ read_link_at(AT_FDCWD, link), USE_LOADED };
		return call->path;
	}
	for (const struct known_call *known = known_calls; known < known_calls + COUNT(known_calls);
	     known++) {
		if ((int64_t)number !=
		    (audit_arch == AUDIT_ARCH_I386 ? known->i386 : known->x86_64))
			continue;
		uint64_t flags = known->flags == NO_FLAGS ? 0 : arguments[known->path_at + 1];
		if (known->flags == NEXT_POINTS_TO_THEM &&
		    !read_memory(thread, flags, &flags, sizeof flags))
			return false;
		call->use =
			(flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) ? USE_WROTE : known->use;
		call->path = read_path(thread, known, arguments);
		return call->path;
	}
	return false;
}
