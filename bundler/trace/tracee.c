#include "bundler/trace/tracee.h"

#include "runtime/sandbox/registers.h"

#include <sys/syscall.h>
#include <sys/uio.h>

bool tracee_read(pid_t thread, uint64_t address, void *to, size_t size)
{
	/* The kernel copies whole pieces or nothing, so what is surely in the first page is a piece
	 * of its own. */
	enum { SMALLEST_PAGE = 4096 };
	size_t first = SMALLEST_PAGE - address % SMALLEST_PAGE;
	if (first > size)
		first = size;
	const struct iovec ours = { to, size };
	const struct iovec theirs[] = { { (void *)address, first },
					{ (void *)(address + first), size - first } };
	return process_vm_readv(thread, &ours, 1, theirs, 2, 0) > 0;
}

bool tracee_write(pid_t thread, uint64_t address, const void *from, size_t size)
{
	const struct iovec ours = { (void *)from, size }, theirs = { (void *)address, size };
	return process_vm_writev(thread, &ours, 1, &theirs, 1, 0) == (ssize_t)size;
}

void tracee_set_argument(const struct raw_call *call, int index, uint64_t value)
{
	registers_set_argument(call->thread, call->abi == ABI_I386, index, value);
}

void tracee_restore_argument(const struct raw_call *call, int index)
{
	if (registers_keep_argument(index))
		tracee_set_argument(call, index, call->arguments[index]);
}

void tracee_skip_call(const struct raw_call *call)
{
	/* The usual -1 would go through the process's seccomp filter, which may kill it. */
	enum { GETPID_I386 = 20 };
	registers_set_number(call->thread, call->abi == ABI_I386 ? GETPID_I386 : SYS_getpid);
}

void tracee_set_result(const struct raw_call *call, int64_t result)
{
	registers_set_result(call->thread, result);
}

void tracee_repeat_call(const struct raw_call *call)
{
	registers_repeat_call(call->thread, call->arguments[0]);
}
