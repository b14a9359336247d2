#include "runtime/sandbox/compile/calls.h"

#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct call_group path_calls[] = {
	{ "stat stat64 statfs statfs64 chdir execve", OPERATION_LOOK, "p" },
	{ "lstat lstat64 readlink", OPERATION_LOOK, "l" },
	{ "readlinkat", OPERATION_LOOK, "dl" },
	{ "statx", OPERATION_LOOK, "dpf" },
	{ "newfstatat fstatat64", OPERATION_LOOK, "dp.f" },
	{ "execveat", OPERATION_LOOK, "dp..f" },
	{ "access", OPERATION_ACCESS, "pv" },
	{ "faccessat", OPERATION_ACCESS, "dpv" },
	{ "faccessat2", OPERATION_ACCESS, "dpvf" },
	{ "open", OPERATION_OPEN, "pv" },
	{ "openat", OPERATION_OPEN, "dpv" },
	{ "creat", OPERATION_CREAT, "p" },
	{ "mkdir mknod", OPERATION_MAKE, "l" },
	{ "mkdirat mknodat", OPERATION_MAKE, "dl" },
	{ "symlink", OPERATION_MAKE, ".l" },
	{ "symlinkat", OPERATION_MAKE, ".dl" },
	{ "unlink rmdir", OPERATION_REMOVE, "l" },
	{ "unlinkat", OPERATION_REMOVE, "dl" },
	{ "rename", OPERATION_RENAME, "ll" },
	{ "renameat", OPERATION_RENAME, "dldl" },
	{ "renameat2", OPERATION_RENAME, "dldlv" },
	{ "link", OPERATION_LINK, "ll" },
	{ "linkat", OPERATION_LINK, "dldlf" },
	{ 0 },
};

static const struct call_group other_calls[] = {
	{ "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo prlimit64 sched_setaffinity "
	  "sched_setparam sched_setscheduler sched_setattr",
	  OPERATION_CHECK_TARGET, "v" },
	{ "setpriority ioprio_set", OPERATION_CHECK_TARGET, ".v" },
	{ "ptrace", OPERATION_PTRACE, "v" },
	{ "chmod", OPERATION_CHMOD, "pv" },
	{ "fchmod", OPERATION_CHMOD, "dv" },
	{ "fchmodat", OPERATION_CHMOD, "dpv" },
	{ "fchownat", OPERATION_CHOWN, "dpv.f" },
	{ "truncate", OPERATION_TRUNCATE, "pv" },
	{ "utime", OPERATION_UTIME, "pv" },
	{ "utimes", OPERATION_UTIMES, "pv" },
	{ "futimesat", OPERATION_UTIMES, "dpv" },
	{ "utimensat", OPERATION_UTIMENSAT, "dpvf" },
	{ "setxattr", OPERATION_SETXATTR, "pv" },
	{ "lsetxattr", OPERATION_SETXATTR, "lv" },
	{ "fsetxattr", OPERATION_SETXATTR, "dv" },
	{ "removexattr", OPERATION_REMOVEXATTR, "pv" },
	{ "lremovexattr", OPERATION_REMOVEXATTR, "lv" },
	{ "fremovexattr", OPERATION_REMOVEXATTR, "dv" },
	{ "inotify_add_watch", OPERATION_WATCH, "vp" },
	{ 0 },
};

static const struct call_group calls_of_64_bits[] = {
	{ "chown", OPERATION_CHOWN, "pv" },
	{ "lchown", OPERATION_CHOWN, "lv" },
	{ "fchown", OPERATION_CHOWN, "dv" },
	{ "shmget", OPERATION_SHMGET, "v" },
	{ "shmat shmctl", OPERATION_CHECK_SEGMENT, "v" },
	{ "socket", OPERATION_SOCKET, "v" },
	{ "socketpair", OPERATION_SOCKETPAIR, "v" },
	{ "bind", OPERATION_BIND, ".v" },
	{ "connect", OPERATION_CONNECT, ".v" },
	{ "sendto", OPERATION_SENDTO, "....v" },
	{ 0 },
};

static const struct call_group calls_of_i386[] = {
	{ "chown", OPERATION_CHOWN_16, "pv" },
	{ "lchown", OPERATION_CHOWN_16, "lv" },
	{ "fchown", OPERATION_CHOWN_16, "dv" },
	{ "chown32", OPERATION_CHOWN, "pv" },
	{ "lchown32", OPERATION_CHOWN, "lv" },
	{ "fchown32", OPERATION_CHOWN, "dv" },
	{ "truncate64", OPERATION_TRUNCATE_64, "pv" },
	{ "utimensat_time64", OPERATION_UTIMENSAT_64, "dpvf" },
	{ "socketcall", OPERATION_SOCKETCALL, "v" },
	{ 0 },
};

static void print_call(uint32_t architecture, int number, enum operation operation,
		       const char *signature)
{
	printf("{ %#x, %d, %d, \"%s\" },\n", architecture, number, operation, signature);
}

static void print_groups(uint32_t architecture, const struct call_group *groups)
{
	for (const struct call_group *group = groups; group->names; group++) {
		char *copy = strdup(group->names);
		for (char *rest = copy, *name; (name = strsep(&rest, " "));) {
			int number = seccomp_syscall_resolve_name_arch(architecture, name);
			if (number >= 0)
				print_call(architecture, number, group->operation,
					   group->signature);
		}
		free(copy);
	}
}

static void print_calls_of_i386(void)
{
	print_groups(SCMP_ARCH_X86, path_calls);
	print_groups(SCMP_ARCH_X86, other_calls);
	print_groups(SCMP_ARCH_X86, calls_of_i386);
	/* libseccomp gives no real number for the calls that socketcall can also make. */
	enum { I386_SOCKET = 359, I386_SOCKETPAIR = 360, I386_CONNECT = 362 };
	print_call(SCMP_ARCH_X86, I386_SOCKET, OPERATION_SOCKET, "v");
	print_call(SCMP_ARCH_X86, I386_SOCKETPAIR, OPERATION_SOCKETPAIR, "v");
	print_call(SCMP_ARCH_X86, I386_CONNECT, OPERATION_CONNECT, ".v");
}

void calls_print(uint32_t architecture)
{
	puts("const struct brokered_call brokered_calls[] = {");
	print_groups(architecture, path_calls);
	print_groups(architecture, other_calls);
	print_groups(architecture, calls_of_64_bits);
	if (architecture == SCMP_ARCH_X86_64)
		print_calls_of_i386();
	puts("{ 0 } };");
}
