/* The functions that read a path. Those that write are left alone: they go to the host. */
#include "runtime/redirect/redirect.h"

#include <fcntl.h>
#include <string.h>

/* Every argument here fits a word, so one shape can forward any of these functions. */
typedef unsigned long word;
#define ARGUMENTS word a0, word a1, word a2, word a3, word a4, word a5

#define REDIRECT_IF(name, path, condition)                                               \
	EXPORT(word, name, ARGUMENTS)                                                    \
	{                                                                                \
		char buffer[PATH_MAX];                                                   \
		if (condition)                                                           \
			path = (word)redirect_path((const char *)path, TO_READ, buffer); \
		return NEXT(name)(a0, a1, a2, a3, a4, a5);                               \
	}
#define REDIRECT(name, path) REDIRECT_IF(name, path, true)
/* The function and its twin for large files. */
#define REDIRECT_BOTH(name, path) REDIRECT(name, path) REDIRECT(name##64, path)
#define REDIRECT_OPEN(name, path, flags) REDIRECT_IF(name, path, only_reads(flags))
#define REDIRECT_FOPEN(name) REDIRECT_IF(name, a0, mode_only_reads((const char *)a1))

static bool only_reads(word flags)
{
	return !(flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC));
}

static bool mode_only_reads(const char *mode)
{
	return mode && mode[0] == 'r' && !strchr(mode, '+');
}

/* clang-format off */
REDIRECT_OPEN(open, a0, a1)
REDIRECT_OPEN(open64, a0, a1)
REDIRECT_OPEN(__open_2, a0, a1)
REDIRECT_OPEN(__open64_2, a0, a1)
REDIRECT_OPEN(openat, a1, a2)
REDIRECT_OPEN(openat64, a1, a2)
REDIRECT_OPEN(__openat_2, a1, a2)
REDIRECT_OPEN(__openat64_2, a1, a2)
REDIRECT_FOPEN(fopen)
REDIRECT_FOPEN(fopen64)
REDIRECT_FOPEN(freopen)
REDIRECT_FOPEN(freopen64)

REDIRECT_BOTH(stat, a0)
REDIRECT_BOTH(lstat, a0)
REDIRECT_BOTH(fstatat, a1)
REDIRECT_BOTH(__xstat, a1)
REDIRECT_BOTH(__lxstat, a1)
REDIRECT_BOTH(__fxstatat, a2)
REDIRECT_BOTH(statfs, a0)
REDIRECT_BOTH(statvfs, a0)
REDIRECT(statx, a1)
#ifdef __i386__
REDIRECT(__stat64_time64, a0)
REDIRECT(__lstat64_time64, a0)
REDIRECT(__fstatat64_time64, a1)
#endif
REDIRECT(access, a0)
REDIRECT(eaccess, a0)
REDIRECT(euidaccess, a0)
REDIRECT(faccessat, a1)
REDIRECT(pathconf, a0)
REDIRECT(getxattr, a0)
REDIRECT(lgetxattr, a0)
REDIRECT(listxattr, a0)
REDIRECT(llistxattr, a0)

REDIRECT(readlink, a0)
REDIRECT(readlinkat, a1)
REDIRECT(__readlink_chk, a0)
REDIRECT(__readlinkat_chk, a1)
REDIRECT(realpath, a0)
REDIRECT(__realpath_chk, a0)
REDIRECT(canonicalize_file_name, a0)

REDIRECT(chdir, a0)
REDIRECT(opendir, a0)
REDIRECT_BOTH(scandir, a0)
REDIRECT_BOTH(scandirat, a1)
REDIRECT_BOTH(glob, a0)
REDIRECT_BOTH(ftw, a0)
REDIRECT_BOTH(nftw, a0)
REDIRECT(bindtextdomain, a1)
/* clang-format on */

typedef void *opener(const char *path, int flags);

__attribute__((noinline)) static void *open_redirected(opener *next, const char *path, int flags)
{
	char buffer[PATH_MAX];
	return next(redirect_path(path, TO_RUN, buffer), flags);
}

/* dlopen searches on behalf of whoever its return address lies in. So a bare name has to reach it
 * by a jump, which the compiler makes only of a function without a buffer. */
EXPORT(void *, dlopen, const char *path, int flags)
{
	opener *next = NEXT(dlopen);
	if (path && path[0] == '/')
		return open_redirected(next, path, flags);
	return next(path, flags);
}
