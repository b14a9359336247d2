/* The shim's ways in and out.
 *
 * _start makes room for the environment to slide down by four words, and jumps to the loader
 * that shim_start returns. shim_resume stands in for the program's entry point, and hands on
 * the register in which the loader passes its exit function. */

	.text
	.globl _start, shim_resume
	.hidden shim_resume, shim_start, shim_finish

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

#endif

	.section .note.GNU-stack, "", %progbits
