#include "runtime/redirect/forward.h"

#include "runtime/redirect/membership.h"
#include "runtime/redirect/status.h"

#include <linux/openat2.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct forwarded_call {
	any_function *function; /* null for a system call */
	long number;
	const struct signature *signature;
	word *arguments;
};

static word argument(const struct forwarded_call *call, uint8_t number)
{
	return number ? call->arguments[number - 1] : 0;
}

static int dir_argument(const struct forwarded_call *call, uint8_t number)
{
	return number ? (int)argument(call, number) : AT_FDCWD;
}

static word pass_on(const struct forwarded_call *call)
{
	const word *a = call->arguments;
	if (call->function)
		return call->function(a[0], a[1], a[2], a[3], a[4], a[5]);
	return (word)LIBC(syscall)(call->number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

static word fail_with(const struct forwarded_call *call, int error)
{
	enum result_kind kind = call->signature->result_kind;
	errno = error;
	return kind == RESULT_POINTER || kind == RESULT_NEW_PATH ? 0 : (word)-1;
}

static unsigned use_of_fopen_mode(const char *mode)
{
	if (!mode)
		return USE_READS;
	unsigned long flags = O_RDONLY;
	if (mode[0] == 'w')
		flags = O_WRONLY | O_CREAT | O_TRUNC;
	if (mode[0] == 'a')
		flags = O_WRONLY | O_CREAT;
	for (; *mode && *mode != ','; mode++) {
		if (*mode == '+')
			flags |= O_RDWR;
		if (*mode == 'x')
			flags |= O_EXCL;
	}
	return use_of_open_flags(flags);
}

static unsigned use_of_openat2(const struct open_how *how)
{
	if (!how)
		return USE_READS;
	/* With these, the caller wants the path to stay under its folder. */
	bool is_confined = how->resolve & (RESOLVE_BENEATH | RESOLVE_IN_ROOT);
	return use_of_open_flags((unsigned long)how->flags) | (is_confined ? USE_AS_GIVEN : 0);
}

static unsigned use_of(const struct forwarded_call *call)
{
	unsigned use = call->signature->use;
	word flags = argument(call, call->signature->flags);
	if (!call->signature->flags)
		return use;
	switch ((enum flags_kind)call->signature->flags_kind) {
	case FLAGS_OF_OPEN:
		return use_of_open_flags(flags);
	case FLAGS_OF_FOPEN:
		return use_of_fopen_mode((const char *)flags);
	case FLAGS_OF_OPENAT2:
		return use_of_openat2((const struct open_how *)flags);
	case FLAGS_OF_AT:
		return (flags & AT_SYMLINK_NOFOLLOW) ? use | USE_LINK_ITSELF : use;
	case FLAGS_OF_LINKAT:
		return (flags & AT_SYMLINK_FOLLOW) ? use & ~(unsigned)USE_LINK_ITSELF : use;
	case FLAGS_OF_ACCESS:
		return (flags & W_OK) ? USE_CHANGES : USE_TRIES_HOST_FIRST;
	}
	return use;
}

/* The open file that a call without a path is about, or -1. */
static int open_file_of(const struct forwarded_call *call, const struct path_request *request)
{
	const struct signature *signature = call->signature;
	if (request->path && request->path[0])
		return -1;
	if (signature->stream && !request->path)
		return LIBC(fileno)((FILE *)argument(call, signature->stream));
	return signature->dir ? request->dir_fd : -1;
}

static word pass_on_with_new_path(const struct forwarded_call *call, const struct path_request *old)
{
	const struct signature *signature = call->signature;
	struct path_request request = { .dir_fd = dir_argument(call, signature->new_dir),
					.path = (const char *)argument(call, signature->new_path),
					.use = signature->new_use };
	SERVE(&request);
	if (request.error)
		return fail_with(call, request.error);
	/* As from a read-only mount; programs know that they should copy instead. */
	if (old->error == EROFS && signature->makes_hard_link)
		return fail_with(call, EXDEV);
	if (old->error)
		return fail_with(call, old->error);
	call->arguments[signature->new_path - 1] = (word)request.served;
	return pass_on(call);
}

/* mkstemp and its kin have filled in our path, and the caller looks at its own. */
static word give_new_name(const struct path_request *request, word result)
{
	char *name = (char *)path_last_part(request->path);
	memmove(name, path_last_part(request->served), strlen(name));
	return result == (word)request->served ? (word)request->path : result;
}

static word pass_on_served(const struct forwarded_call *call, struct path_request *request)
{
	const struct signature *signature = call->signature;
	if (request->use & USE_WRITES) {
		int fd = open_file_of(call, request);
		if (fd != -1 && cached_tree_holds_fd(fd))
			request->error = EROFS;
	}
	if (signature->path)
		call->arguments[signature->path - 1] = (word)request->served;
	if (signature->new_path)
		return pass_on_with_new_path(call, request);
	if (request->error)
		return fail_with(call, request->error);

	word result = pass_on(call);
	if (signature->status && (int)result == 0)
		status_restore_mode((void *)argument(call, signature->status), request);
	if (signature->extended_status && (int)result == 0)
		extended_status_restore_mode((void *)argument(call, signature->extended_status),
					     request);
	if (signature->result_kind >= RESULT_NEW_NAME && request->served != request->path)
		return give_new_name(request, result);
	return result;
}

static word serve_and_pass_on(const struct forwarded_call *call)
{
	struct path_request request = { .dir_fd = dir_argument(call, call->signature->dir),
					.path = (const char *)argument(call, call->signature->path),
					.use = use_of(call) };
	SERVE(&request);
	if (!request.has_fallback)
		return pass_on_served(call, &request);

	int saved = errno;
	word result = pass_on_served(call, &request);
	if ((int)result != -1 || errno != ENOENT)
		return result;
	errno = saved;
	request.use &= ~(unsigned)USE_TRIES_HOST_FIRST;
	SERVE(&request);
	return pass_on_served(call, &request);
}

word forward(any_function *next, const struct signature *signature, word arguments[MAX_ARGUMENTS])
{
	return serve_and_pass_on(&(struct forwarded_call){
		.function = next, .signature = signature, .arguments = arguments });
}

word forward_system_call(long number, const struct signature *signature,
			 word arguments[MAX_ARGUMENTS])
{
	return serve_and_pass_on(&(struct forwarded_call){
		.number = number, .signature = signature, .arguments = arguments });
}
