/* The shim's ways in and out.
 *
 * _start makes room for the environment to slide down by four words, and jumps to the loader
 * that shim_start returns. shim_resume stands in for the program's entry point, and hands on
 * the register in which the loader passes its exit function. */

	.text
	.globl _start, shim_resume, system_call
	.hidden shim_resume, system_call, shim_start, shim_finish

#if defined(__x86_64__)

_start:
	mov %rsp, %rdi
	sub $32, %rsp
	call shim_start
	xor %edx, %edx
	jmp *%rax

shim_resume:
	mov %rdx, %rbx
	call shim_finish
	mov %rbx, %rdx
	jmp *%rax

system_call:
	mov %rdi, %rax
	mov %rsi, %rdi
	mov %rdx, %rsi
	mov %rcx, %rdx
	mov %r8, %r10
	mov %r9, %r8
	mov 8(%rsp), %r9
	syscall
	ret

#elif defined(__i386__)

_start:
	mov %esp, %eax
	sub $28, %esp
	push %eax
	call shim_start
	add $16, %esp
	xor %edx, %edx
	jmp *%eax

shim_resume:
	mov %edx, %esi
	call shim_finish
	mov %esi, %edx
	jmp *%eax

system_call:
	push %ebx
	push %esi
	push %edi
	push %ebp
	mov 20(%esp), %eax
	mov 24(%esp), %ebx
	mov 28(%esp), %ecx
	mov 32(%esp), %edx
	mov 36(%esp), %esi
	mov 40(%esp), %edi
	mov 44(%esp), %ebp
	int $0x80
	pop %ebp
	pop %edi
	pop %esi
	pop %ebx
	ret

#elif defined(__aarch64__)

_start:
	mov x0, sp
	sub sp, sp, #32
	bl shim_start
	mov x16, x0
	mov x0, #0
	br x16

shim_resume:
	mov x19, x0
	bl shim_finish
	mov x16, x0
	mov x0, x19
	br x16

system_call:
	mov x8, x0
	mov x0, x1
	mov x1, x2
	mov x2, x3
	mov x3, x4
	mov x4, x5
	mov x5, x6
	svc #0
	ret

#endif

	.section .note.GNU-stack, "", %progbits
