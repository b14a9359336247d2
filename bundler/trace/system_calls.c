#include "bundler/trace/system_calls.h"

#include "common/base/files.h"
#include "common/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>

/* How a call's arguments are laid out, a letter for each:
 *
 *   p  a path                     l  a path whose last link is not followed
 *   d  the next path's folder     f  an open file
 *   o  the flags of open          h  a pointer to those
 *   a  AT_ flags                  r  RENAME_ flags
 *   s  a socket's address, with its length after it
 *   -  something else */
static const struct known_call {
	int x86_64, i386; /* -1 if there is none */
	const char *layout;
	enum action actions[2];
} known_calls[] = {
	{ 2, 5, "po", { ACTION_READ } }, /* open */
	{ 257, 295, "dpo", { ACTION_READ } }, /* openat */
	{ 437, 437, "dph", { ACTION_READ } }, /* openat2 */
	{ 85, 8, "p", { ACTION_WRITE } }, /* creat */
	{ 59, 11, "p", { ACTION_RUN } }, /* execve */
	{ 322, 358, "dp--a", { ACTION_RUN } }, /* execveat */
	{ 78, 141, "f", { ACTION_LIST } }, /* getdents */
	{ 217, 220, "f", { ACTION_LIST } }, /* getdents64 */
	{ 9, 192, "----f", { ACTION_MAP_CODE } }, /* mmap, mmap2 */
	{ 42, 362, "-s", { ACTION_CONNECT } }, /* connect */
	{ 49, 361, "-s", { ACTION_CREATE } }, /* bind */

	{ 4, 106, "p", { ACTION_LOOK } }, /* stat */
	{ 6, 107, "l", { ACTION_LOOK } }, /* lstat */
	{ -1, 195, "p", { ACTION_LOOK } }, /* stat64 */
	{ -1, 196, "l", { ACTION_LOOK } }, /* lstat64 */
	{ 262, 300, "dp-a", { ACTION_LOOK } }, /* fstatat */
	{ 332, 383, "dpa", { ACTION_LOOK } }, /* statx */
	{ 21, 33, "p", { ACTION_LOOK } }, /* access */
	{ 269, 307, "dp", { ACTION_LOOK } }, /* faccessat */
	{ 439, 439, "dp-a", { ACTION_LOOK } }, /* faccessat2 */
	{ 89, 85, "l", { ACTION_LOOK } }, /* readlink */
	{ 267, 305, "dl", { ACTION_LOOK } }, /* readlinkat */
	{ 80, 12, "p", { ACTION_LOOK } }, /* chdir */
	{ 161, 61, "p", { ACTION_LOOK } }, /* chroot */
	{ 137, 99, "p", { ACTION_LOOK } }, /* statfs */
	{ -1, 268, "p", { ACTION_LOOK } }, /* statfs64 */
	{ 191, 229, "p", { ACTION_LOOK } }, /* getxattr */
	{ 192, 230, "l", { ACTION_LOOK } }, /* lgetxattr */
	{ 194, 232, "p", { ACTION_LOOK } }, /* listxattr */
	{ 195, 233, "l", { ACTION_LOOK } }, /* llistxattr */
	{ 254, 292, "-p", { ACTION_LOOK } }, /* inotify_add_watch */
	{ 303, 341, "dl", { ACTION_LOOK } }, /* name_to_handle_at */

	{ 90, 15, "p", { ACTION_SET_STATUS } }, /* chmod */
	{ 91, 94, "f", { ACTION_SET_STATUS } }, /* fchmod */
	{ 268, 306, "dp", { ACTION_SET_STATUS } }, /* fchmodat */
	{ 452, 452, "dp-a", { ACTION_SET_STATUS } }, /* fchmodat2 */
	{ 92, 212, "p", { ACTION_SET_STATUS } }, /* chown */
	{ 93, 207, "f", { ACTION_SET_STATUS } }, /* fchown */
	{ 94, 198, "l", { ACTION_SET_STATUS } }, /* lchown */
	{ 260, 298, "dp--a", { ACTION_SET_STATUS } }, /* fchownat */
	{ 132, 30, "p", { ACTION_SET_STATUS } }, /* utime */
	{ 235, 271, "p", { ACTION_SET_STATUS } }, /* utimes */
	{ 261, 299, "dp", { ACTION_SET_STATUS } }, /* futimesat */
	{ 280, 320, "dp-a", { ACTION_SET_STATUS } }, /* utimensat */
	{ -1, 412, "dp-a", { ACTION_SET_STATUS } }, /* utimensat_time64 */
	{ 188, 226, "p", { ACTION_SET_STATUS } }, /* setxattr */
	{ 189, 227, "l", { ACTION_SET_STATUS } }, /* lsetxattr */
	{ 190, 228, "f", { ACTION_SET_STATUS } }, /* fsetxattr */
	{ 197, 235, "p", { ACTION_SET_STATUS } }, /* removexattr */
	{ 198, 236, "l", { ACTION_SET_STATUS } }, /* lremovexattr */
	{ 199, 237, "f", { ACTION_SET_STATUS } }, /* fremovexattr */

	{ 76, 92, "p", { ACTION_EDIT } }, /* truncate */
	{ -1, 193, "p", { ACTION_EDIT } }, /* truncate64 */
	{ 87, 10, "l", { ACTION_REMOVE } }, /* unlink */
	{ 263, 301, "dl", { ACTION_REMOVE } }, /* unlinkat */
	{ 84, 40, "l", { ACTION_REMOVE } }, /* rmdir */
	{ 83, 39, "l", { ACTION_MAKE_FOLDER } }, /* mkdir */
	{ 258, 296, "dl", { ACTION_MAKE_FOLDER } }, /* mkdirat */
	{ 133, 14, "l", { ACTION_CREATE } }, /* mknod */
	{ 259, 297, "dl", { ACTION_CREATE } }, /* mknodat */
	{ 88, 83, "-l", { ACTION_CREATE } }, /* symlink */
	{ 266, 304, "-dl", { ACTION_CREATE } }, /* symlinkat */
	{ 86, 9, "ll", { ACTION_LOOK, ACTION_CREATE } }, /* link */
	{ 265, 303, "dldl", { ACTION_LOOK, ACTION_CREATE } }, /* linkat */
	{ 82, 38, "ll", { ACTION_REMOVE, ACTION_REPLACE } }, /* rename */
	{ 264, 302, "dldl", { ACTION_REMOVE, ACTION_REPLACE } }, /* renameat */
	{ 316, 353, "dldlr", { ACTION_REMOVE, ACTION_REPLACE } }, /* renameat2 */
};

enum { IO_URING_SETUP = 425, PRCTL_X86_64 = 157, PRCTL_I386 = 172, SOCKETCALL_I386 = 102 };

static bool is_call(const struct raw_call *raw, int x86_64, int i386)
{
	int number = raw->is_i386 ? i386 : x86_64;
	return number >= 0 && raw->number == (uint64_t)number;
}

/* Null unless it is a file with a name. */
static char *path_of_descriptor(pid_t thread, int fd)
{
	cleanup_free char *link = fd == AT_FDCWD ? xformat("/proc/%d/cwd", thread) :
						   xformat("/proc/%d/fd/%d", thread, fd);
	cleanup_free char *path = read_link_at(AT_FDCWD, link);
	return path && path[0] == '/' ? steal(path) : NULL;
}

static char *make_absolute(pid_t thread, int folder_fd, const char *text)
{
	if (text[0] == '/')
		return xstrdup(text);
	cleanup_free char *folder = path_of_descriptor(thread, folder_fd);
	return folder ? path_join(folder, text) : NULL;
}

static void read_descriptor(const struct raw_call *raw, int fd, struct call_path *path)
{
	path->text = path_of_descriptor(raw->thread, fd);
	path->is_descriptor = true;
}

/* An empty path means the descriptor itself. */
static void read_path(const struct raw_call *raw, int folder_fd, int index, struct call_path *path)
{
	char text[PATH_MAX + 1] = { 0 };
	tracee_read(raw->thread, raw->arguments[index], text, PATH_MAX);
	if (*text) {
		path->text = make_absolute(raw->thread, folder_fd, text);
		path->argument = index;
	} else if (folder_fd != AT_FDCWD) {
		read_descriptor(raw, folder_fd, path);
	}
}

static void read_address(const struct raw_call *raw, int index, struct call_path *path)
{
	struct {
		struct sockaddr_un address;
		char end;
	} given = { 0 };
	size_t size = (uint32_t)raw->arguments[index + 1];
	if (size > sizeof given.address ||
	    !tracee_read(raw->thread, raw->arguments[index], &given, size) ||
	    given.address.sun_family != AF_UNIX)
		return;
	const char *name = given.address.sun_path;
	if (*name) {
		path->text = make_absolute(raw->thread, AT_FDCWD, name);
	} else if (name[1] == '/' && path->action == ACTION_CONNECT) {
		/* X11's abstract socket is named like its file. */
		path->text = xstrdup(name + 1);
		path->is_descriptor = true;
	}
	path->follows_link = path->action == ACTION_CONNECT;
}

static enum action action_of_open(uint64_t flags)
{
	if ((flags & O_PATH) || (flags & O_TMPFILE) == O_TMPFILE)
		return ACTION_LOOK;
	if (!(flags & O_CREAT))
		return flags & (O_WRONLY | O_RDWR | O_TRUNC) ? ACTION_EDIT : ACTION_READ;
	if (flags & O_EXCL)
		return ACTION_CREATE;
	if ((flags & O_APPEND) && (flags & O_WRONLY) && !(flags & O_TRUNC))
		return ACTION_APPEND;
	return ACTION_WRITE;
}

static void apply_flags(const struct raw_call *raw, char letter, uint64_t flags,
			struct file_call *call)
{
	struct call_path *path = &call->paths[0];
	if (letter == 'h')
		tracee_read(raw->thread, flags, &flags, sizeof flags);
	if (letter == 'o' || letter == 'h') {
		path->action = action_of_open(flags);
		path->follows_link = !(flags & O_NOFOLLOW) && path->action != ACTION_CREATE;
	}
	if (letter == 'a' && (flags & AT_SYMLINK_NOFOLLOW))
		path->follows_link = false;
	if (letter == 'r')
		call->exchanges = flags & RENAME_EXCHANGE;
}

static void decode(const struct raw_call *raw, const struct known_call *known,
		   struct file_call *call)
{
	int folder_fd = AT_FDCWD;
	for (int i = 0; known->layout[i]; i++) {
		char letter = known->layout[i];
		if (letter == 'd')
			folder_fd = (int)raw->arguments[i];
		if (!strchr("plfs", letter)) {
			apply_flags(raw, letter, raw->arguments[i], call);
			continue;
		}
		struct call_path *path = &call->paths[call->path_count];
		*path = (struct call_path){ .action = known->actions[call->path_count++],
					    .follows_link = letter == 'p',
					    .argument = NO_ARGUMENT };
		if (letter == 'f')
			read_descriptor(raw, (int)raw->arguments[i], path);
		else if (letter == 's')
			read_address(raw, i, path);
		else
			read_path(raw, folder_fd, i, path);
		if (!path->text) {
			file_call_free(call);
			return;
		}
	}
}

/* i386 has one call for all that sockets do, with the real arguments in memory. */
static struct raw_call unwrap_socketcall(const struct raw_call *raw)
{
	enum { SYS_BIND = 2, SYS_CONNECT = 3, BIND = 361, CONNECT = 362 };
	struct raw_call inner = *raw;
	uint64_t which = raw->arguments[0];
	uint32_t arguments[3];
	if (is_call(raw, -1, SOCKETCALL_I386) && (which == SYS_BIND || which == SYS_CONNECT) &&
	    tracee_read(raw->thread, raw->arguments[1], arguments, sizeof arguments)) {
		inner.number = which == SYS_BIND ? BIND : CONNECT;
		for (size_t i = 0; i < COUNT(arguments); i++)
			inner.arguments[i] = arguments[i];
	}
	return inner;
}

static void answer_if_it_hides_calls(const struct raw_call *raw, struct file_call *call)
{
	/* A ring opens files without system calls. Programs do without, as on an older kernel. */
	if (is_call(raw, IO_URING_SETUP, IO_URING_SETUP)) {
		call->is_answered = true;
		call->answer = ENOSYS;
	}
	/* Only root can read the memory of a process that may not be dumped. */
	if (is_call(raw, PRCTL_X86_64, PRCTL_I386) && (int)raw->arguments[0] == PR_SET_DUMPABLE &&
	    raw->arguments[1] == 0)
		call->is_answered = true;
}

void file_call_decode(const struct raw_call *raw, struct file_call *call)
{
	enum { PROTECTION_AT = 2 };
	*call = (struct file_call){ .thread = raw->thread };
	answer_if_it_hides_calls(raw, call);
	const struct raw_call inner = unwrap_socketcall(raw);
	for (size_t i = 0; i < COUNT(known_calls); i++) {
		const struct known_call *known = &known_calls[i];
		if (!is_call(&inner, known->x86_64, known->i386))
			continue;
		if (known->actions[0] != ACTION_MAP_CODE ||
		    (inner.arguments[PROTECTION_AT] & PROT_EXEC))
			decode(&inner, known, call);
		return;
	}
}

void file_call_free(struct file_call *call)
{
	for (size_t i = 0; i < call->path_count; i++) {
		free(call->paths[i].text);
		free(call->paths[i].replacement);
		free(call->paths[i].real);
	}
	*call = (struct file_call){ 0 };
}

typedef VECTOR(struct sock_filter) filter_program;

static void trap_number(filter_program *program, int number)
{
	if (number < 0)
		return;
	vector_push(program,
		    (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ, (uint32_t)number, 0, 1));
	vector_push(program, (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_TRACE));
}

static int trap_calls_of(uint32_t architecture)
{
	const struct sock_filter start[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
		BPF_JUMP(BPF_JMP | BPF_JEQ, architecture, 1, 0),
		BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
	};
	bool is_i386 = architecture == AUDIT_ARCH_I386;
	cleanup_vector filter_program program = { 0 };
	for (size_t i = 0; i < COUNT(start); i++)
		vector_push(&program, start[i]);
	for (size_t i = 0; i < COUNT(known_calls); i++)
		trap_number(&program, is_i386 ? known_calls[i].i386 : known_calls[i].x86_64);
	trap_number(&program, IO_URING_SETUP);
	trap_number(&program, is_i386 ? PRCTL_I386 : PRCTL_X86_64);
	trap_number(&program, is_i386 ? SOCKETCALL_I386 : -1);
	vector_push(&program, (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW));
	const struct sock_fprog filter = { .len = (unsigned short)program.count,
					   .filter = program.items };
	return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

int file_calls_trap(void)
{
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 || trap_calls_of(AUDIT_ARCH_I386) < 0)
		return -1;
	return trap_calls_of(AUDIT_ARCH_X86_64);
}

void file_call_filter_listing(const struct raw_call *raw, const struct file_call *call, size_t size,
			      name_filter *keeps, void *context)
{
	/* A record starts with two numbers and its length. getdents64 then has a type. */
	enum { GETDENTS64_X86_64 = 217, GETDENTS64_I386 = 220 };
	bool is_wide = is_call(raw, GETDENTS64_X86_64, GETDENTS64_I386);
	size_t length_at = raw->is_i386 && !is_wide ? 8 : 16;
	size_t name_at = length_at + (is_wide ? 3 : 2);

	cleanup_free char *records = xcalloc(size + 1, 1);
	tracee_read(raw->thread, raw->arguments[1], records, size);
	size_t kept = 0;
	uint16_t length;
	for (size_t at = 0; at + name_at < size; at += length) {
		memcpy(&length, records + at + length_at, sizeof length);
		if (length <= name_at || at + length > size)
			return;
		if (keeps(context, call, records + at + name_at)) {
			memmove(records + kept, records + at, length);
			kept += length;
		}
	}
	/* No bytes would mean the end of the folder. */
	if (kept == 0)
		tracee_repeat_call(raw);
	else if (kept < size && tracee_write(raw->thread, raw->arguments[1], records, kept))
		tracee_set_result(raw, (int64_t)kept);
}
