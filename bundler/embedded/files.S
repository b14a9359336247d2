/* Each line at the end makes a `struct embedded` of a file that the build has made. */

	.macro embed name, file
	.section .rodata
1:	.incbin "\file"
2:	.byte 0
	.section .data.rel.ro, "aw"
	.balign 8
	.globl embedded_file_\name
embedded_file_\name:
	.quad 1b, 2b - 1b
	.endm

	embed stub, stub
	embed shim_x86_64, shim-x86_64
	embed shim_i386, shim-i386
	embed redirect_x86_64, redirect-x86_64.so
	embed redirect_i386, redirect-i386.so
	embed probe_x86_64, probe-x86_64
	embed rules, bundler/rules/rules.ini

	.section .note.GNU-stack, "", %progbits
