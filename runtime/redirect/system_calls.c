/* The libc's syscall function, by which programs reach calls that their libc is too old for. */
#define WRAPPER_GROUP "opens"
#include "runtime/redirect/exec.h"
#include "runtime/redirect/forward.h"

#include <sys/syscall.h>

/* Newer than some headers. Such calls have one number on all machines. */
enum {
	CALL_FCHMODAT2 = 452,
	CALL_SETXATTRAT = 463,
	CALL_GETXATTRAT = 464,
	CALL_LISTXATTRAT = 465,
	CALL_REMOVEXATTRAT = 466,
	CALL_FILE_GETATTR = 468,
	CALL_FILE_SETATTR = 469,
};

static const struct signature signatures[] = {
	[SYS_openat] = { DIR_AND_PATH, FLAGS(3, OPEN) },
	[SYS_openat2] = { DIR_AND_PATH, FLAGS(3, OPENAT2) },
	[SYS_faccessat] = { DIR_AND_PATH, FLAGS(3, ACCESS) },
	[SYS_faccessat2] = { DIR_AND_PATH, FLAGS(3, ACCESS) },
	[SYS_statx] = { DIR_AND_PATH, ASKS, .extended_status = 5 },
	[SYS_statfs] = { PATH_FIRST, ASKS },
	[SYS_readlinkat] = { DIR_AND_PATH, ASKS },
	[SYS_chdir] = { PATH_FIRST },
	[SYS_getxattr] = { PATH_FIRST },
	[SYS_lgetxattr] = { PATH_FIRST },
	[SYS_listxattr] = { PATH_FIRST },
	[SYS_llistxattr] = { PATH_FIRST },
	[CALL_GETXATTRAT] = { DIR_AND_PATH },
	[CALL_LISTXATTRAT] = { DIR_AND_PATH },
	[CALL_FILE_GETATTR] = { DIR_AND_PATH },
	[SYS_name_to_handle_at] = { DIR_AND_PATH },
	[SYS_inotify_add_watch] = { .path = 2 },

	[SYS_truncate] = { PATH_FIRST, CHANGES },
	[SYS_mkdirat] = { DIR_AND_PATH, CREATES },
	[SYS_mknodat] = { DIR_AND_PATH, CREATES },
	[SYS_symlinkat] = { .dir = 2, .path = 3, CREATES },
	[SYS_linkat] = { TWO_DIRS_AND_PATHS, LINKS, FLAGS(5, LINKAT) },
	[SYS_renameat] = { TWO_DIRS_AND_PATHS, RENAMES },
	[SYS_renameat2] = { TWO_DIRS_AND_PATHS, RENAMES },
	[SYS_unlinkat] = { DIR_AND_PATH, CHANGES_NAME },
	[SYS_acct] = { PATH_FIRST, CHANGES },

	[SYS_fchmod] = { OPEN_FILE, CHANGES },
	[SYS_fchmodat] = { DIR_AND_PATH, CHANGES },
	[CALL_FCHMODAT2] = { DIR_AND_PATH, CHANGES, FLAGS(4, AT) },
	[SYS_fchown] = { OPEN_FILE, CHANGES },
	[SYS_fchownat] = { DIR_AND_PATH, CHANGES, FLAGS(5, AT) },
	[SYS_utimensat] = { DIR_AND_PATH, CHANGES, FLAGS(4, AT) },
	[SYS_setxattr] = { PATH_FIRST, CHANGES },
	[SYS_lsetxattr] = { PATH_FIRST, CHANGES_NAME },
	[SYS_fsetxattr] = { OPEN_FILE, CHANGES },
	[SYS_removexattr] = { PATH_FIRST, CHANGES },
	[SYS_lremovexattr] = { PATH_FIRST, CHANGES_NAME },
	[SYS_fremovexattr] = { OPEN_FILE, CHANGES },
	[CALL_SETXATTRAT] = { DIR_AND_PATH, CHANGES, FLAGS(3, AT) },
	[CALL_REMOVEXATTRAT] = { DIR_AND_PATH, CHANGES, FLAGS(3, AT) },
	[CALL_FILE_SETATTR] = { DIR_AND_PATH, CHANGES, FLAGS(5, AT) },

#ifndef __aarch64__
	[SYS_open] = { PATH_FIRST, FLAGS(2, OPEN) },
	[SYS_access] = { PATH_FIRST, FLAGS(2, ACCESS) },
	[SYS_readlink] = { PATH_FIRST, ASKS },
	[SYS_creat] = { PATH_FIRST, OVERWRITES },
	[SYS_mkdir] = { PATH_FIRST, CREATES },
	[SYS_mknod] = { PATH_FIRST, CREATES },
	[SYS_symlink] = { .path = 2, CREATES },
	[SYS_link] = { TWO_PATHS, LINKS },
	[SYS_rename] = { TWO_PATHS, RENAMES },
	[SYS_rmdir] = { PATH_FIRST, CHANGES_NAME },
	[SYS_unlink] = { PATH_FIRST, CHANGES_NAME },
	[SYS_chmod] = { PATH_FIRST, CHANGES },
	[SYS_chown] = { PATH_FIRST, CHANGES },
	[SYS_lchown] = { PATH_FIRST, CHANGES_NAME },
	[SYS_utime] = { PATH_FIRST, CHANGES },
	[SYS_utimes] = { PATH_FIRST, CHANGES },
	[SYS_futimesat] = { DIR_AND_PATH, CHANGES },
#endif
#ifdef __x86_64__
	[SYS_stat] = { PATH_FIRST, ASKS, .status = 2 },
	[SYS_lstat] = { PATH_FIRST, ASKS, .status = 2 },
#endif
#ifndef __i386__
	[SYS_fstat] = { OPEN_FILE, .status = 2 },
	[SYS_newfstatat] = { DIR_AND_PATH, ASKS, .status = 3 },
	[SYS_fanotify_mark] = { .dir = 4, .path = 5 },
#else
	/* The first two have a layout of their own, whose mode is left as it is. */
	[SYS_stat] = { PATH_FIRST, ASKS },
	[SYS_lstat] = { PATH_FIRST, ASKS },
	[SYS_stat64] = { PATH_FIRST, ASKS, .status = 2 },
	[SYS_lstat64] = { PATH_FIRST, ASKS, .status = 2 },
	[SYS_fstat64] = { OPEN_FILE, .status = 2 },
	[SYS_fstatat64] = { DIR_AND_PATH, ASKS, .status = 3 },
	[SYS_statfs64] = { PATH_FIRST, ASKS },
	[SYS_fanotify_mark] = { .dir = 5, .path = 6 },
	[SYS_truncate64] = { PATH_FIRST, CHANGES },
	[SYS_chown32] = { PATH_FIRST, CHANGES },
	[SYS_lchown32] = { PATH_FIRST, CHANGES_NAME },
	[SYS_fchown32] = { OPEN_FILE, CHANGES },
	[SYS_utimensat_time64] = { DIR_AND_PATH, CHANGES, FLAGS(4, AT) },
#endif
};

__attribute__((noinline)) static word serve_call(word number, word a1, word a2, word a3, word a4,
						 word a5, word a6)
{
	if (number == SYS_execve)
		return (word)exec_at(AT_FDCWD, (const char *)a1, (char **)a2, (char **)a3, 0);
	if (number == SYS_execveat)
		return (word)exec_at((int)a1, (const char *)a2, (char **)a3, (char **)a4, (int)a5);
	word arguments[MAX_ARGUMENTS] = { a1, a2, a3, a4, a5, a6 };
	return forward_system_call((long)number, &signatures[number], arguments);
}

static bool takes_file(word number)
{
	if (number == SYS_execve || number == SYS_execveat)
		return true;
	return number < sizeof signatures / sizeof *signatures &&
	       (signatures[number].path || signatures[number].dir);
}

/* Any other call must reach the libc by a jump: clone may return on another stack. The compiler
 * makes one only from a function that takes no address of its own variables. */
EXPORT(word, syscall, word number, word a1, word a2, word a3, word a4, word a5, word a6)
{
	if (takes_file(number))
		return serve_call(number, a1, a2, a3, a4, a5, a6);
	return NEXT(syscall)(number, a1, a2, a3, a4, a5, a6);
}
