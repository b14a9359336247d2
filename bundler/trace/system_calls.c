#include "bundler/trace/system_calls.h"

#include "common/base/files.h"
#include "common/base/path.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/fs.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>

/* A call's number in each ABI, in the order of enum abi; -1 where there is no such call. */
typedef int call_numbers[ABI_COUNT];

/* How a call's arguments are laid out, a letter for each:
 *
 *   p  a path                     l  a path whose last link is not followed
 *   d  the next path's folder     f  an open file
 *   o  the flags of open          h  a pointer to those
 *   a  AT_ flags                  r  RENAME_ flags
 *   s  a socket's address, with its length after it
 *   -  something else */
static const struct known_call {
	call_numbers numbers;
	const char *layout;
	enum action actions[2];
} known_calls[] = {
	{ { 2, 5, -1 }, "po", { ACTION_READ } }, /* open */
	{ { 257, 295, 56 }, "dpo", { ACTION_READ } }, /* openat */
	{ { 437, 437, 437 }, "dph", { ACTION_READ } }, /* openat2 */
	{ { 85, 8, -1 }, "p", { ACTION_WRITE } }, /* creat */
	{ { 59, 11, 221 }, "p", { ACTION_RUN } }, /* execve */
	{ { 322, 358, 281 }, "dp--a", { ACTION_RUN } }, /* execveat */
	{ { 78, 141, -1 }, "f", { ACTION_LIST } }, /* getdents */
	{ { 217, 220, 61 }, "f", { ACTION_LIST } }, /* getdents64 */
	{ { 9, 192, 222 }, "----f", { ACTION_MAP_CODE } }, /* mmap, mmap2 */
	{ { 42, 362, 203 }, "-s", { ACTION_CONNECT } }, /* connect */
	{ { 49, 361, 200 }, "-s", { ACTION_CREATE } }, /* bind */

	{ { 4, 106, -1 }, "p", { ACTION_LOOK } }, /* stat */
	{ { 6, 107, -1 }, "l", { ACTION_LOOK } }, /* lstat */
	{ { -1, 195, -1 }, "p", { ACTION_LOOK } }, /* stat64 */
	{ { -1, 196, -1 }, "l", { ACTION_LOOK } }, /* lstat64 */
	{ { 262, 300, 79 }, "dp-a", { ACTION_LOOK } }, /* fstatat */
	{ { 332, 383, 291 }, "dpa", { ACTION_LOOK } }, /* statx */
	{ { 21, 33, -1 }, "p", { ACTION_LOOK } }, /* access */
	{ { 269, 307, 48 }, "dp", { ACTION_LOOK } }, /* faccessat */
	{ { 439, 439, 439 }, "dp-a", { ACTION_LOOK } }, /* faccessat2 */
	{ { 89, 85, -1 }, "l", { ACTION_LOOK } }, /* readlink */
	{ { 267, 305, 78 }, "dl", { ACTION_LOOK } }, /* readlinkat */
	{ { 80, 12, 49 }, "p", { ACTION_LOOK } }, /* chdir */
	{ { 161, 61, 51 }, "p", { ACTION_LOOK } }, /* chroot */
	{ { 137, 99, 43 }, "p", { ACTION_LOOK } }, /* statfs */
	{ { -1, 268, -1 }, "p", { ACTION_LOOK } }, /* statfs64 */
	{ { 191, 229, 8 }, "p", { ACTION_LOOK } }, /* getxattr */
	{ { 192, 230, 9 }, "l", { ACTION_LOOK } }, /* lgetxattr */
	{ { 194, 232, 11 }, "p", { ACTION_LOOK } }, /* listxattr */
	{ { 195, 233, 12 }, "l", { ACTION_LOOK } }, /* llistxattr */
	{ { 254, 292, 27 }, "-p", { ACTION_LOOK } }, /* inotify_add_watch */
	{ { 303, 341, 264 }, "dl", { ACTION_LOOK } }, /* name_to_handle_at */

	{ { 90, 15, -1 }, "p", { ACTION_SET_STATUS } }, /* chmod */
	{ { 91, 94, 52 }, "f", { ACTION_SET_STATUS } }, /* fchmod */
	{ { 268, 306, 53 }, "dp", { ACTION_SET_STATUS } }, /* fchmodat */
	{ { 452, 452, 452 }, "dp-a", { ACTION_SET_STATUS } }, /* fchmodat2 */
	{ { 92, 212, -1 }, "p", { ACTION_SET_STATUS } }, /* chown */
	{ { 93, 207, 55 }, "f", { ACTION_SET_STATUS } }, /* fchown */
	{ { 94, 198, -1 }, "l", { ACTION_SET_STATUS } }, /* lchown */
	{ { 260, 298, 54 }, "dp--a", { ACTION_SET_STATUS } }, /* fchownat */
	{ { 132, 30, -1 }, "p", { ACTION_SET_STATUS } }, /* utime */
	{ { 235, 271, -1 }, "p", { ACTION_SET_STATUS } }, /* utimes */
	{ { 261, 299, -1 }, "dp", { ACTION_SET_STATUS } }, /* futimesat */
	{ { 280, 320, 88 }, "dp-a", { ACTION_SET_STATUS } }, /* utimensat */
	{ { -1, 412, -1 }, "dp-a", { ACTION_SET_STATUS } }, /* utimensat_time64 */
	{ { 188, 226, 5 }, "p", { ACTION_SET_STATUS } }, /* setxattr */
	{ { 189, 227, 6 }, "l", { ACTION_SET_STATUS } }, /* lsetxattr */
	{ { 190, 228, 7 }, "f", { ACTION_SET_STATUS } }, /* fsetxattr */
	{ { 197, 235, 14 }, "p", { ACTION_SET_STATUS } }, /* removexattr */
	{ { 198, 236, 15 }, "l", { ACTION_SET_STATUS } }, /* lremovexattr */
	{ { 199, 237, 16 }, "f", { ACTION_SET_STATUS } }, /* fremovexattr */

	{ { 76, 92, 45 }, "p", { ACTION_EDIT } }, /* truncate */
	{ { -1, 193, -1 }, "p", { ACTION_EDIT } }, /* truncate64 */
	{ { 87, 10, -1 }, "l", { ACTION_REMOVE } }, /* unlink */
	{ { 263, 301, 35 }, "dl", { ACTION_REMOVE } }, /* unlinkat */
	{ { 84, 40, -1 }, "l", { ACTION_REMOVE } }, /* rmdir */
	{ { 83, 39, -1 }, "l", { ACTION_MAKE_FOLDER } }, /* mkdir */
	{ { 258, 296, 34 }, "dl", { ACTION_MAKE_FOLDER } }, /* mkdirat */
	{ { 133, 14, -1 }, "l", { ACTION_CREATE } }, /* mknod */
	{ { 259, 297, 33 }, "dl", { ACTION_CREATE } }, /* mknodat */
	{ { 88, 83, -1 }, "-l", { ACTION_CREATE } }, /* symlink */
	{ { 266, 304, 36 }, "-dl", { ACTION_CREATE } }, /* symlinkat */
	{ { 86, 9, -1 }, "ll", { ACTION_LOOK, ACTION_CREATE } }, /* link */
	{ { 265, 303, 37 }, "dldl", { ACTION_LOOK, ACTION_CREATE } }, /* linkat */
	{ { 82, 38, -1 }, "ll", { ACTION_REMOVE, ACTION_REPLACE } }, /* rename */
	{ { 264, 302, 38 }, "dldl", { ACTION_REMOVE, ACTION_REPLACE } }, /* renameat */
	{ { 316, 353, 276 }, "dldlr", { ACTION_REMOVE, ACTION_REPLACE } }, /* renameat2 */
};

static const call_numbers io_uring_setup_call = { 425, 425, 425 };
static const call_numbers prctl_call = { 157, 172, 167 };
static const call_numbers socketcall_call = { -1, 102, -1 };
static const call_numbers getdents64_call = { 217, 220, 61 };

static const uint32_t audit_architectures[ABI_COUNT] = {
	[ABI_X86_64] = AUDIT_ARCH_X86_64,
	[ABI_I386] = AUDIT_ARCH_I386,
	[ABI_AARCH64] = AUDIT_ARCH_AARCH64,
};

enum abi abi_of(uint32_t audit_architecture)
{
	enum abi abi = 0;
	while (abi < ABI_COUNT && audit_architectures[abi] != audit_architecture)
		abi++;
	return abi;
}

static bool is_call(const struct raw_call *raw, const call_numbers numbers)
{
	return numbers[raw->abi] >= 0 && raw->number == (uint64_t)numbers[raw->abi];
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
	if (is_call(raw, socketcall_call) && (which == SYS_BIND || which == SYS_CONNECT) &&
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
	if (is_call(raw, io_uring_setup_call)) {
		call->is_answered = true;
		call->answer = ENOSYS;
	}
	/* Only root can read the memory of a process that may not be dumped. */
	if (is_call(raw, prctl_call) && (int)raw->arguments[0] == PR_SET_DUMPABLE &&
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
		if (!is_call(&inner, known->numbers))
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

static void trap_calls_of(filter_program *program, enum abi abi)
{
	size_t start = program->count;
	vector_push(program, (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ,
							  audit_architectures[abi], 0, 0));
	vector_push(program, (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
							  offsetof(struct seccomp_data, nr)));
	for (size_t i = 0; i < COUNT(known_calls); i++)
		trap_number(program, known_calls[i].numbers[abi]);
	trap_number(program, io_uring_setup_call[abi]);
	trap_number(program, prctl_call[abi]);
	trap_number(program, socketcall_call[abi]);
	vector_push(program, (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW));
	static_assert(2 * (COUNT(known_calls) + 4) <= UINT8_MAX,
		      "a jump cannot pass so many calls");
	program->items[start].jf = (uint8_t)(program->count - start - 1);
}

int file_calls_trap(void)
{
	cleanup_vector filter_program program = { 0 };
	vector_push(&program, (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
							   offsetof(struct seccomp_data, arch)));
	for (enum abi abi = 0; abi < ABI_COUNT; abi++)
		trap_calls_of(&program, abi);
	/* The tracer must learn of an ABI that it cannot follow. */
	vector_push(&program, (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_TRACE));
	const struct sock_fprog filter = { .len = (unsigned short)program.count,
					   .filter = program.items };
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0)
		return -1;
	return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

void file_call_filter_listing(const struct raw_call *raw, const struct file_call *call, size_t size,
			      name_filter *keeps, void *context)
{
	/* A record starts with two numbers and its length. getdents64 then has a type. */
	bool is_wide = is_call(raw, getdents64_call);
	size_t length_at = raw->abi == ABI_I386 && !is_wide ? 8 : 16;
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
