#include "bundler/trace/tracee.h"

#include <stddef.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>

#define REGISTER(name) offsetof(struct user_regs_struct, name)

bool tracee_read(pid_t thread, uint64_t address, void *to, size_t size)
{
	/* The kernel copies whole pieces or nothing, so the first page is a piece of its own. */
	size_t first = PAGE_SIZE - address % PAGE_SIZE;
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

static void set_register(pid_t thread, size_t offset, uint64_t value)
{
	ptrace(PTRACE_POKEUSER, thread, offset, value);
}

void tracee_set_argument(const struct raw_call *call, int index, uint64_t value)
{
	static const size_t of_x86_64[] = { REGISTER(rdi), REGISTER(rsi), REGISTER(rdx),
					    REGISTER(r10), REGISTER(r8),  REGISTER(r9) };
	static const size_t of_i386[] = { REGISTER(rbx), REGISTER(rcx), REGISTER(rdx),
					  REGISTER(rsi), REGISTER(rdi), REGISTER(rbp) };
	set_register(call->thread, call->is_i386 ? of_i386[index] : of_x86_64[index], value);
}

void tracee_skip_call(const struct raw_call *call)
{
	/* The usual -1 would go through the process's seccomp filter, which may kill it. */
	enum { GETPID_X86_64 = 39, GETPID_I386 = 20 };
	set_register(call->thread, REGISTER(orig_rax), call->is_i386 ? GETPID_I386 : GETPID_X86_64);
}

void tracee_set_result(const struct raw_call *call, int64_t result)
{
	set_register(call->thread, REGISTER(rax), (uint64_t)result);
}

void tracee_repeat_call(const struct raw_call *call)
{
	/* The kernel restarts a call in the same way. */
	enum { CALL_INSTRUCTION_SIZE = 2 };
	uint64_t next = (uint64_t)ptrace(PTRACE_PEEKUSER, call->thread, REGISTER(rip), 0);
	set_register(call->thread, REGISTER(rip), next - CALL_INSTRUCTION_SIZE);
	set_register(call->thread, REGISTER(rax), call->number);
}
