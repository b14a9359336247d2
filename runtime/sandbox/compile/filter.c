/* Runs at build time: prints the sandbox's system call filter for a machine, as C. */
#include "common/base/memory.h"
#include "runtime/sandbox/call_classes.h"
#include "runtime/sandbox/compile/calls.h"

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
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>

/* Conditions on an argument, which is given by its position from 0. */
#define IS(argument, value) SCMP_CMP(argument, SCMP_CMP_EQ, value)
#define IS_NOT(argument, value) SCMP_CMP(argument, SCMP_CMP_NE, value)
#define MASKED(argument, mask, value) SCMP_CMP(argument, SCMP_CMP_MASKED_EQ, mask, value)
#define HAS(argument, bits) MASKED(argument, bits, bits)
/* The kernel ignores the upper half of an int, so the filter must too. */
#define INT_IS(argument, value) MASKED(argument, UINT32_MAX, value)
/* Puts the calls in `names`, separated by spaces, into a class if all the conditions hold. */
#define RULE(class, names, ...)                                        \
	add_rule(class, names, (struct scmp_arg_cmp[]){ __VA_ARGS__ }, \
		 sizeof((struct scmp_arg_cmp[]){ __VA_ARGS__ }) / sizeof(struct scmp_arg_cmp))

static scmp_filter_ctx filter;

static _Noreturn void stop(const char *what, int errnum)
{
	fprintf(stderr, "filter: %s: %s\n", what, strerror(errnum));
	exit(EXIT_FAILURE);
}

/* libseccomp returns a negated errno. */
static void check(int result, const char *what)
{
	if (result < 0)
		stop(what, -result);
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
	/* The user's keys, the kernel's log and settings, and common ways to exploit a kernel. */
	add_calls(CLASS_FORBIDDEN,
		  "add_key keyctl request_key bpf perf_event_open userfaultfd syslog acct quotactl "
		  "quotactl_fd uselib");
	/* Changing the view, or reaching files without a path. */
	add_calls(CLASS_FORBIDDEN,
		  "mount umount umount2 pivot_root chroot setns open_by_handle_at fanotify_init");
	/* These keep their flags in memory, or make calls that no filter sees. */
	add_calls(CLASS_ABSENT, "clone3 openat2 io_uring_setup io_uring_enter io_uring_register");
	add_calls(CLASS_ABSENT,
		  "open_tree move_mount fsopen fsconfig fsmount fspick mount_setattr");
	/* A new user namespace would give the program all capabilities in it. */
	RULE(CLASS_FORBIDDEN, "clone unshare", HAS(0, CLONE_NEWUSER));
	add_calls(CLASS_NEEDS_NAMESPACES, "msgget msgsnd msgrcv msgctl semget semop semtimedop "
					  "semtimedop_time64 semctl ipc mq_open mq_unlink");
	add_calls(CLASS_WATCH, "inotify_add_watch");
	RULE(CLASS_UNDUMPABLE, "prctl", INT_IS(0, PR_SET_DUMPABLE), IS(1, 0));
}

static void add_ioctl_rules(void)
{
	static const uint32_t requests[] = {
		/* Typing into the terminal, where the caller's shell would read it, or changing its
		 * line discipline. */
		TIOCSTI,
		TIOCLINUX,
		TIOCSETD,
		/* Changing a file through a descriptor that is open only for reading. */
		FS_IOC_SETFLAGS,
		FS_IOC32_SETFLAGS,
		FS_IOC_SETVERSION,
		FS_IOC32_SETVERSION,
		FS_IOC_FSSETXATTR,
		FS_IOC_ENABLE_VERITY,
		FS_IOC_SET_ENCRYPTION_POLICY,
	};
	for (size_t i = 0; i < COUNT(requests); i++)
		RULE(CLASS_FORBIDDEN, "ioctl", INT_IS(1, requests[i]));
	/* The console's requests, which can remap its keys to any text. */
	RULE(CLASS_FORBIDDEN, "ioctl", MASKED(1, 0xffffff00, 'K' << 8));
}

/* A set-id file in a granted folder would outlive the sandbox, and give away its user's rights. */
static void forbid_mode_bit(unsigned bit)
{
	const unsigned unnamed = O_TMPFILE & ~O_DIRECTORY;
	RULE(CLASS_FORBIDDEN, "chmod fchmod creat mknod", HAS(1, bit));
	RULE(CLASS_FORBIDDEN, "fchmodat mknodat", HAS(2, bit));
	RULE(CLASS_FORBIDDEN, "open", HAS(1, O_CREAT), HAS(2, bit));
	RULE(CLASS_FORBIDDEN, "open", HAS(1, unnamed), HAS(2, bit));
	RULE(CLASS_FORBIDDEN, "openat", HAS(2, O_CREAT), HAS(3, bit));
	RULE(CLASS_FORBIDDEN, "openat", HAS(2, unnamed), HAS(3, bit));
}

static void add_file_rules(void)
{
	/* musl's O_ACCMODE also has O_PATH. */
	enum { ACCESS_MODE = O_WRONLY | O_RDWR };
	forbid_mode_bit(S_ISGID);
	forbid_mode_bit(S_ISUID);
	/* O_RDONLY with O_TRUNC empties a file, and before ABI 3 Landlock takes it for reading. */
	RULE(CLASS_FORBIDDEN, "open", MASKED(1, ACCESS_MODE | O_TRUNC, O_RDONLY | O_TRUNC));
	RULE(CLASS_FORBIDDEN, "openat", MASKED(2, ACCESS_MODE | O_TRUNC, O_RDONLY | O_TRUNC));
	/* Access mode 3 neither reads nor writes, so Landlock lets it open any file, for ioctl. */
	RULE(CLASS_FORBIDDEN, "open", HAS(1, ACCESS_MODE));
	RULE(CLASS_FORBIDDEN, "openat", HAS(2, ACCESS_MODE));
	RULE(CLASS_METADATA, "chmod fchmod", MASKED(1, S_ISUID | S_ISGID, 0));
	RULE(CLASS_METADATA, "fchmodat", MASKED(2, S_ISUID | S_ISGID, 0));
	add_calls(CLASS_METADATA, "utime utimes futimesat utimensat utimensat_time64 "
				  "chown lchown fchown fchownat chown32 lchown32 fchown32");
	add_calls(CLASS_READ_ATTRIBUTES, "getxattr lgetxattr listxattr llistxattr");
	add_calls(CLASS_CHANGE_ATTRIBUTES,
		  "setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr");
	add_calls(CLASS_TRUNCATE, "truncate truncate64");
}

static void add_process_rules(void)
{
	RULE(CLASS_SIGNAL_GROUP, "kill", INT_IS(0, 0));
	/* Any other id. libseccomp has no masked "not equal", so there is a rule for each bit. */
	for (unsigned bit = 0; bit < 32; bit++)
		RULE(CLASS_SIGNAL, "kill", HAS(0, 1U << bit));
	add_calls(CLASS_SIGNAL, "tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo");
	add_calls(CLASS_SIGNAL_BY_PIDFD, "pidfd_send_signal");
	/* With O_ASYNC a file signals its owner, which the program could set to any process. A
	 * terminal's owner is its foreground process group from the start. */
	RULE(CLASS_SIGNAL_GROUP, "fcntl fcntl64", INT_IS(1, F_SETOWN));
	RULE(CLASS_SIGNAL_GROUP, "fcntl fcntl64", INT_IS(1, F_SETOWN_EX));
	RULE(CLASS_SIGNAL_GROUP, "fcntl fcntl64", INT_IS(1, F_SETFL), HAS(2, O_ASYNC));
	static const uint32_t requests[] = { FIOASYNC, FIOSETOWN, SIOCSPGRP };
	for (size_t i = 0; i < COUNT(requests); i++)
		RULE(CLASS_SIGNAL_GROUP, "ioctl", INT_IS(1, requests[i]));

	RULE(CLASS_TRACE, "ptrace", IS(0, PTRACE_TRACEME));
	RULE(CLASS_TRACE, "ptrace", IS(0, PTRACE_ATTACH));
	RULE(CLASS_TRACE, "ptrace", IS(0, PTRACE_SEIZE));
	add_calls(CLASS_SET_GROUPS, "setgroups setgroups32");
	/* Id 0 is the caller itself. */
	RULE(CLASS_PRIORITY,
	     "prlimit64 sched_setaffinity sched_setparam sched_setscheduler sched_setattr",
	     IS_NOT(0, 0));
	/* These can also name a process group or a user. Only PRIO_PROCESS (0) and
	 * IOPRIO_WHO_PROCESS (1) name one process. */
	RULE(CLASS_FORBIDDEN, "setpriority", IS_NOT(0, 0));
	RULE(CLASS_PRIORITY, "setpriority", IS(0, 0), IS_NOT(1, 0));
	RULE(CLASS_FORBIDDEN, "ioprio_set", IS_NOT(0, 1));
	RULE(CLASS_PRIORITY, "ioprio_set", IS(0, 1), IS_NOT(1, 0));
}

/* class_of_socket in broker_sockets.c says the same for 32-bit programs. */
static void add_socket_rules(void)
{
	for (unsigned family = 0; family < AF_NETLINK; family++) {
		if (family == AF_INET || family == AF_INET6)
			RULE(CLASS_INTERNET, "socket socketpair", IS(0, family));
		else if (family != AF_UNIX)
			RULE(CLASS_FORBIDDEN, "socket socketpair", IS(0, family));
	}
	RULE(CLASS_FORBIDDEN, "socket socketpair", SCMP_CMP(0, SCMP_CMP_GT, AF_NETLINK));
	/* Protocol 0 is NETLINK_ROUTE, by which a libc lists the interfaces. It shows no more
	 * than /proc/net does, and changes nothing without a capability. */
	RULE(CLASS_FORBIDDEN, "socket", IS(0, AF_NETLINK), IS_NOT(2, 0));
	RULE(CLASS_LOCAL_STREAM, "socket", IS(0, AF_UNIX), MASKED(1, SOCK_DGRAM, 0));
	RULE(CLASS_LOCAL_DATAGRAM, "socket socketpair", IS(0, AF_UNIX), HAS(1, SOCK_DGRAM));
	add_calls(CLASS_CONNECT, "connect");
}

static void add_main_rules(uint32_t architecture)
{
	add_kernel_rules();
	add_ioctl_rules();
	add_file_rules();
	add_process_rules();
	if (architecture == SCMP_ARCH_X86) {
		add_calls(CLASS_SOCKET_32, "socket socketpair connect");
		add_calls(CLASS_NEEDS_NAMESPACES, "shmget shmat shmctl");
	} else {
		add_socket_rules();
		add_calls(CLASS_SHARED_MEMORY, "shmget shmat shmctl");
	}
}

static void add_path_rules(uint32_t architecture)
{
	for (const struct call_group *group = path_calls; group->names; group++) {
		const char *flags = strchr(group->signature, ARGUMENT_AT_FLAGS);
		/* A libc's fstat is one of these with AT_EMPTY_PATH, and needs no broker. */
		if (flags && group->operation == OPERATION_LOOK)
			RULE(CLASS_PATH, group->names,
			     MASKED((unsigned)(flags - group->signature), AT_EMPTY_PATH, 0));
		else
			add_calls(CLASS_PATH, group->names);
	}
	if (architecture == SCMP_ARCH_X86)
		return;
	add_calls(CLASS_PATH, "bind connect");
	RULE(CLASS_SEND, "sendto", IS_NOT(4, 0));
}

typedef void rule_adder(uint32_t architecture);

static scmp_filter_ctx compile_for(uint32_t architecture, rule_adder *add_rules)
{
	/* libseccomp would ask this machine's kernel what a filter may do, and an emulator has no
	 * answer. Level 3 allows killing a process. */
	seccomp_api_set(3);
	filter = seccomp_init(SCMP_ACT_ALLOW);
	check(seccomp_arch_remove(filter, SCMP_ARCH_NATIVE), "architecture");
	check(seccomp_arch_add(filter, architecture), "architecture");
	check(seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS),
	      "attribute");
	/* A binary tree, not a list: on installing a filter, the kernel runs it for every call. */
	check(seccomp_attr_set(filter, SCMP_FLTATR_CTL_OPTIMIZE, 2), "attribute");
	add_rules(architecture);
	return filter;
}

static void print_filter(const char *name, uint32_t architecture, rule_adder *add_rules)
{
	scmp_filter_ctx whole = compile_for(architecture, add_rules);
	/* Any x86-64 program can make 32-bit calls too, which have other numbers. */
	if (architecture == SCMP_ARCH_X86_64)
		check(seccomp_merge(whole, compile_for(SCMP_ARCH_X86, add_rules)), "merging");
	FILE *exported = tmpfile();
	if (!exported)
		stop("a temporary file", errno);
	check(seccomp_export_bpf(whole, fileno(exported)), "exporting");
	seccomp_release(whole);
	rewind(exported);
	printf("const struct compiled_filter %s = { (const struct sock_filter[]){\n", name);
	size_t length = 0;
	for (struct sock_filter one; fread(&one, sizeof one, 1, exported) == 1; length++)
		printf("{ %u, %u, %u, %#x },\n", one.code, one.jt, one.jf, one.k);
	printf("}, %zu };\n", length);
	fclose(exported);
}

int main(int argc, char **argv)
{
	uint32_t architecture = argc == 2 ? seccomp_arch_resolve_name(argv[1]) : 0;
	if (!architecture)
		stop("the machine's name", EINVAL);
	puts("#include \"runtime/sandbox/call_classes.h\"");
	print_filter("main_filter", architecture, add_main_rules);
	print_filter("path_filter", architecture, add_path_rules);
	calls_print(architecture);
	return EXIT_SUCCESS;
}
