#include "runtime/sandbox/registers.h"

#include "common/base/memory.h"

#include <elf.h>
#include <linux/audit.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <unistd.h>

#ifdef __x86_64__

#define PLACE(name) offsetof(struct user_regs_struct, name)

/* By whether the call is a 32-bit one. */
static const size_t argument_places[2][6] = {
	{ PLACE(rdi), PLACE(rsi), PLACE(rdx), PLACE(r10), PLACE(r8), PLACE(r9) },
	{ PLACE(rbx), PLACE(rcx), PLACE(rdx), PLACE(rsi), PLACE(rdi), PLACE(rbp) },
};

bool registers_read_call(pid_t thread, struct stopped_call *call)
{
	enum { CODE_SEGMENT_32 = 0x23 };
	union {
		struct user_regs_struct named;
		uint64_t words[sizeof(struct user_regs_struct) / sizeof(uint64_t)];
	} registers;
	if (syscall(SYS_ptrace, PTRACE_GETREGS, thread, 0, &registers) < 0)
		return false;
	bool is_32_bit = registers.named.cs == CODE_SEGMENT_32;
	*call = (struct stopped_call){
		.data.nr = (int)registers.named.orig_rax,
		.data.arch = is_32_bit ? AUDIT_ARCH_I386 : AUDIT_ARCH_X86_64,
		.stack = registers.named.rsp,
		.result = (int64_t)registers.named.rax,
	};
	for (size_t i = 0; i < COUNT(call->data.args); i++) {
		uint64_t word = registers.words[argument_places[is_32_bit][i] / sizeof word];
		call->data.args[i] = is_32_bit ? (uint32_t)word : word;
	}
	return call->data.nr >= 0;
}

void registers_set_number(pid_t thread, int number)
{
	syscall(SYS_ptrace, PTRACE_POKEUSER, thread, PLACE(orig_rax), (long)number);
}

void registers_set_argument(pid_t thread, bool is_32_bit, int argument, uint64_t value)
{
	syscall(SYS_ptrace, PTRACE_POKEUSER, thread, argument_places[is_32_bit][argument], value);
}

bool registers_keep_argument(int argument)
{
	return true;
}

void registers_set_result(pid_t thread, int64_t result)
{
	syscall(SYS_ptrace, PTRACE_POKEUSER, thread, PLACE(rax), result);
}

void registers_repeat_call(pid_t thread, uint64_t first_argument)
{
	enum { CALL_INSTRUCTION_SIZE = 2 };
	struct user_regs_struct registers;
	if (syscall(SYS_ptrace, PTRACE_GETREGS, thread, 0, &registers) < 0)
		return;
	registers.rip -= CALL_INSTRUCTION_SIZE;
	registers.rax = registers.orig_rax;
	syscall(SYS_ptrace, PTRACE_SETREGS, thread, 0, &registers);
}

#else

static bool transfer(int direction, pid_t thread, struct user_regs_struct *registers)
{
	struct iovec place = { .iov_base = registers, .iov_len = sizeof *registers };
	return syscall(SYS_ptrace, direction, thread, NT_PRSTATUS, &place) == 0;
}

bool registers_read_call(pid_t thread, struct stopped_call *call)
{
	struct user_regs_struct registers;
	if (!transfer(PTRACE_GETREGSET, thread, &registers))
		return false;
	*call = (struct stopped_call){
		.data.nr = (int)registers.regs[8],
		.data.arch = AUDIT_ARCH_AARCH64,
		.stack = registers.sp,
	};
	for (size_t i = 0; i < COUNT(call->data.args); i++)
		call->data.args[i] = registers.regs[i];
	return true;
}

void registers_set_number(pid_t thread, int number)
{
	struct iovec place = { .iov_base = &number, .iov_len = sizeof number };
	syscall(SYS_ptrace, PTRACE_SETREGSET, thread, NT_ARM_SYSTEM_CALL, &place);
}

void registers_set_argument(pid_t thread, bool is_32_bit, int argument, uint64_t value)
{
	struct user_regs_struct registers;
	if (!transfer(PTRACE_GETREGSET, thread, &registers))
		return;
	registers.regs[argument] = value;
	transfer(PTRACE_SETREGSET, thread, &registers);
}

bool registers_keep_argument(int argument)
{
	return argument != 0;
}

void registers_set_result(pid_t thread, int64_t result)
{
	registers_set_argument(thread, false, 0, (uint64_t)result);
}

void registers_repeat_call(pid_t thread, uint64_t first_argument)
{
	enum { CALL_INSTRUCTION_SIZE = 4 };
	struct user_regs_struct registers;
	if (!transfer(PTRACE_GETREGSET, thread, &registers))
		return;
	registers.pc -= CALL_INSTRUCTION_SIZE;
	registers.regs[0] = first_argument;
	transfer(PTRACE_SETREGSET, thread, &registers);
}

#endif
