/* Runs at build time: prints the sandbox's system call filter for a machine, as C. */
#include "runtime/sandbox/call_classes.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/fsverity.h>
#include <linux/sockios.h>
#include <sched.h>
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define IS(argument, value) SCMP_CMP(argument, SCMP_CMP_EQ, value)
#define IS_NOT(argument, value) SCMP_CMP(argument, SCMP_CMP_NE, value)
#define MASKED(argument, mask, value) SCMP_CMP(argument, SCMP_CMP_MASKED_EQ, mask, value)
#define HAS(argument, bits) MASKED(argument, bits, bits)
/* The kernel ignores the upper half of an int, so the filter must too. */
#define INT_IS(argument, value) MASKED(argument, UINT32_MAX, value)
#define RULE(class, names, ...)                                        \
	add_rule(class, names, (struct scmp_arg_cmp[]){ __VA_ARGS__ }, \
		 sizeof((struct scmp_arg_cmp[]){ __VA_ARGS__ }) / sizeof(struct scmp_arg_cmp))

static scmp_filter_ctx filter;

static void check(int result, const char *what)
{
	if (result < 0) {
		fprintf(stderr, "filter: %s: %s\n", what, strerror(-result));
		exit(1);
	}
}

/* Rules for one call must not overlap unless they have one class. */
static void add_rule(enum call_class class, const char *names,
		     const struct scmp_arg_cmp *conditions, unsigned count)
{
	char *copy = strdup(names);
	for (char *rest = copy, *name; (name = strsep(&rest, " "));)
		check(seccomp_rule_add_array(filter, SCMP_ACT_TRACE(class),
					     seccomp_syscall_resolve_name(name), count, conditions),
		      name);
	free(copy);
}

static void add_calls(enum call_class class, const char *names)
{
	add_rule(class, names, NULL, 0);
}

static void add_kernel_rules(void)
{
	add_calls(CLASS_FORBIDDEN,
		  "add_key keyctl request_key bpf perf_event_open userfaultfd syslog acct quotactl "
		  "quotactl_fd uselib "
		  "mount umount umount2 pivot_root chroot setns open_by_handle_at fanotify_init");
	add_calls(CLASS_ABSENT,
		  "clone3 openat2 io_uring_setup io_uring_enter io_uring_register open_tree "
		  "move_mount fsopen fsconfig fsmount fspick mount_setattr");
	RULE(CLASS_FORBIDDEN, "clone unshare", HAS(0, CLONE_NEWUSER));
	add_calls(CLASS_HOST_WIDE, "shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop "
				   "semtimedop semtimedop_time64 semctl ipc "
				   "mq_open mq_unlink inotify_add_watch");
	/* Typing into the terminal, and changing a file through a descriptor for reading. */
	static const uint32_t requests[] = { TIOCSTI,
					     TIOCLINUX,
					     TIOCSETD,
					     FS_IOC_SETFLAGS,
					     FS_IOC32_SETFLAGS,
					     FS_IOC_SETVERSION,
					     FS_IOC32_SETVERSION,
					     FS_IOC_FSSETXATTR,
					     FS_IOC_ENABLE_VERITY,
					     FS_IOC_SET_ENCRYPTION_POLICY };
	for (size_t i = 0; i < COUNT(requests); i++)
		RULE(CLASS_FORBIDDEN, "ioctl", INT_IS(1, requests[i]));
	/* The console's keyboard. */
	RULE(CLASS_FORBIDDEN, "ioctl", MASKED(1, 0xffffff00, 'K' << 8));
}

static void add_file_rules(void)
{
	/* A set-id file in a granted folder would outlive the sandbox. */
	for (unsigned bit = S_ISGID; bit <= S_ISUID; bit <<= 1) {
		RULE(CLASS_FORBIDDEN, "chmod fchmod creat mknod", HAS(1, bit));
		RULE(CLASS_FORBIDDEN, "fchmodat mknodat", HAS(2, bit));
		for (unsigned flags = 1; flags <= 2; flags++) {
			RULE(CLASS_FORBIDDEN, flags == 1 ? "open" : "openat", HAS(flags, O_CREAT),
			     HAS(flags + 1, bit));
			RULE(CLASS_FORBIDDEN, flags == 1 ? "open" : "openat",
			     HAS(flags, O_TMPFILE & ~O_DIRECTORY), HAS(flags + 1, bit));
		}
	}
	/* Landlock takes these two ways of opening for less than they are. */
	for (unsigned flags = 1; flags <= 2; flags++) {
		RULE(CLASS_FORBIDDEN, flags == 1 ? "open" : "openat",
		     MASKED(flags, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC));
		RULE(CLASS_FORBIDDEN, flags == 1 ? "open" : "openat", HAS(flags, O_ACCMODE));
	}
	RULE(CLASS_METADATA, "chmod fchmod", MASKED(1, S_ISUID | S_ISGID, 0));
	RULE(CLASS_METADATA, "fchmodat", MASKED(2, S_ISUID | S_ISGID, 0));
	add_calls(CLASS_METADATA, "utimensat utimensat_time64");
	add_calls(CLASS_HOST_WIDE,
		  "chown lchown fchown fchownat chown32 lchown32 fchown32 utime utimes futimesat");
	add_calls(CLASS_ATTRIBUTES, "setxattr lsetxattr fsetxattr removexattr lremovexattr "
				    "fremovexattr getxattr lgetxattr listxattr llistxattr");
	RULE(CLASS_CREATE, "openat", MASKED(2, O_ACCMODE | O_CREAT, O_WRONLY | O_CREAT),
	     MASKED(3, S_ISUID | S_ISGID, 0));
	add_calls(CLASS_TRUNCATE, "truncate truncate64");
}

static void add_process_rules(void)
{
	RULE(CLASS_SIGNAL_GROUP, "kill", INT_IS(0, 0));
	for (unsigned bit = 0; bit < 32; bit++)
		RULE(CLASS_SIGNAL, "kill", HAS(0, 1U << bit));
	add_calls(CLASS_SIGNAL, "tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo");
	add_calls(CLASS_SIGNAL_BY_FILE, "pidfd_send_signal");
	/* A file signals its owner, and a terminal's is the foreground group. */
	RULE(CLASS_SIGNAL_GROUP, "fcntl fcntl64", INT_IS(1, F_SETOWN));
	RULE(CLASS_SIGNAL_GROUP, "fcntl fcntl64", INT_IS(1, F_SETOWN_EX));
	RULE(CLASS_SIGNAL_GROUP, "fcntl fcntl64", INT_IS(1, F_SETFL), HAS(2, O_ASYNC));
	static const uint32_t requests[] = { FIOASYNC, FIOSETOWN, SIOCSPGRP };
	for (size_t i = 0; i < COUNT(requests); i++)
		RULE(CLASS_SIGNAL_GROUP, "ioctl", INT_IS(1, requests[i]));

	RULE(CLASS_PRIORITY,
	     "prlimit64 sched_setaffinity sched_setparam sched_setscheduler sched_setattr",
	     IS_NOT(0, 0));
	/* Only for one process, and not for a group or a user. */
	RULE(CLASS_FORBIDDEN, "setpriority", IS_NOT(0, 0));
	RULE(CLASS_PRIORITY, "setpriority", IS(0, 0), IS_NOT(1, 0));
	RULE(CLASS_FORBIDDEN, "ioprio_set", IS_NOT(0, 1));
	RULE(CLASS_PRIORITY, "ioprio_set", IS(0, 1), IS_NOT(1, 0));
}

/* The broker's class_of_socket says the same for 32-bit programs. */
static void add_socket_rules(void)
{
	for (unsigned family = 0; family < AF_NETLINK; family++)
		if (family != AF_UNIX)
			RULE(family == AF_INET || family == AF_INET6 ? CLASS_INTERNET :
								       CLASS_FORBIDDEN,
			     "socket socketpair", IS(0, family));
	RULE(CLASS_FORBIDDEN, "socket socketpair", SCMP_CMP(0, SCMP_CMP_GT, AF_NETLINK));
	RULE(CLASS_INTERNET, "socket", IS(0, AF_NETLINK), IS(2, 0));
	RULE(CLASS_FORBIDDEN, "socket", IS(0, AF_NETLINK), IS_NOT(2, 0));
	RULE(CLASS_LOCAL_STREAM, "socket", IS(0, AF_UNIX), MASKED(1, SOCK_DGRAM, 0));
	RULE(CLASS_LOCAL_DATAGRAM, "socket socketpair", IS(0, AF_UNIX), HAS(1, SOCK_DGRAM));
	add_calls(CLASS_CONNECT, "connect");
}

static scmp_filter_ctx compile_for(uint32_t architecture)
{
	filter = seccomp_init(SCMP_ACT_ALLOW);
	check(seccomp_arch_remove(filter, SCMP_ARCH_NATIVE), "architecture");
	check(seccomp_arch_add(filter, architecture), "architecture");
	check(seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS),
	      "attribute");
	/* As a tree: the kernel walks the filter for every call number when it is installed. */
	check(seccomp_attr_set(filter, SCMP_FLTATR_CTL_OPTIMIZE, 2), "attribute");
	add_kernel_rules();
	add_file_rules();
	add_process_rules();
	if (architecture == SCMP_ARCH_X86)
		add_calls(CLASS_SOCKET_32, "socket socketpair connect");
	else
		add_socket_rules();
	return filter;
}

static void print_brokered_calls(uint32_t architecture)
{
	const int is_i386 = architecture == SCMP_ARCH_X86;
	const struct {
		const char *name;
		enum operation operation;
		int on_i386; /* libseccomp has no direct number for what socketcall also does */
	} calls[] = {
		{ "kill", OPERATION_TARGET_FIRST, 0 },
		{ "tkill", OPERATION_TARGET_FIRST, 0 },
		{ "tgkill", OPERATION_TARGET_FIRST, 0 },
		{ "rt_sigqueueinfo", OPERATION_TARGET_FIRST, 0 },
		{ "rt_tgsigqueueinfo", OPERATION_TARGET_FIRST, 0 },
		{ "prlimit64", OPERATION_TARGET_FIRST, 0 },
		{ "sched_setaffinity", OPERATION_TARGET_FIRST, 0 },
		{ "sched_setparam", OPERATION_TARGET_FIRST, 0 },
		{ "sched_setscheduler", OPERATION_TARGET_FIRST, 0 },
		{ "sched_setattr", OPERATION_TARGET_FIRST, 0 },
		{ "setpriority", OPERATION_TARGET_SECOND, 0 },
		{ "ioprio_set", OPERATION_TARGET_SECOND, 0 },
		{ "openat", OPERATION_OPENAT, 0 },
		{ "chmod", OPERATION_CHMOD, 0 },
		{ "fchmod", OPERATION_FCHMOD, 0 },
		{ "fchmodat", OPERATION_FCHMODAT, 0 },
		{ "utimensat", is_i386 ? OPERATION_UTIMENSAT_32 : OPERATION_UTIMENSAT, 0 },
		{ "utimensat_time64", OPERATION_UTIMENSAT, 0 },
		{ "socket", OPERATION_SOCKET, 359 },
		{ "socketpair", OPERATION_SOCKETPAIR, 360 },
		{ "connect", OPERATION_CONNECT, 362 },
		{ "socketcall", OPERATION_SOCKETCALL, 0 },
	};
	for (size_t i = 0; i < COUNT(calls); i++) {
		int number = is_i386 && calls[i].on_i386 ?
				     calls[i].on_i386 :
				     seccomp_syscall_resolve_name_arch(architecture, calls[i].name);
		if (number >= 0)
			printf("{ %#x, %d, %d },\n", architecture, number, calls[i].operation);
	}
}

int main(int argc, char **argv)
{
	uint32_t architecture = seccomp_arch_resolve_name(argc == 2 ? argv[1] : "");
	check(architecture ? 0 : -EINVAL, "the machine's name");
	scmp_filter_ctx whole = compile_for(architecture);
	if (architecture == SCMP_ARCH_X86_64)
		check(seccomp_merge(whole, compile_for(SCMP_ARCH_X86)), "merging");
	FILE *program = tmpfile();
	check(program ? seccomp_export_bpf(whole, fileno(program)) : -errno, "exporting");
	seccomp_release(whole);
	rewind(program);

	puts("#include \"runtime/sandbox/call_classes.h\"\nconst struct sock_filter "
	     "compiled_filter[] = {");
	size_t length = 0;
	for (struct sock_filter step; fread(&step, sizeof step, 1, program) == 1; length++)
		printf("{ %u, %u, %u, %#x },\n", step.code, step.jt, step.jf, step.k);
	printf("};\nconst size_t compiled_filter_length = %zu;\n", length);
	puts("const struct brokered_call brokered_calls[] = {");
	print_brokered_calls(architecture);
	if (architecture == SCMP_ARCH_X86_64)
		print_brokered_calls(SCMP_ARCH_X86);
	puts("{ 0 } };");
	return fclose(program);
}
