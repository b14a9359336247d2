/* The files that the build has made, as the tables of embedded.c. */

	.macro embed file
	.pushsection .rodata
1:	.incbin "\file"
2:	.byte 0
	.popsection
	.quad 1b, 2b - 1b
	.endm

	.section .data.rel.ro, "aw"
	.balign 8
	.globl embedded_rule_files, embedded_runtimes

/* Each is a struct named_file. make/tool.mk defines RULE_FILES. */
embedded_rule_files:
	.irp path, RULE_FILES
	.pushsection .rodata
3:	.asciz "\path"
	.popsection
	.quad 3b
	embed \path
	.endr
	.quad 0

/* Each is an ELF machine and a struct runtime. */
embedded_runtimes:
#ifdef WITH_x86_64
	.quad 62
	embed stub-x86_64
	embed shim-x86_64
	embed ldconfig-x86_64
	embed redirect-x86_64.so
	embed probe-x86_64
#endif
#ifdef WITH_i386
	.quad 3, 0, 0
	embed shim-i386
	embed ldconfig-i386
	embed redirect-i386.so
	.quad 0, 0
#endif
#ifdef WITH_aarch64
	.quad 183
	embed stub-aarch64
	embed shim-aarch64
	embed ldconfig-aarch64
	embed redirect-aarch64.so
	embed probe-aarch64
#endif
	.quad 0

	.section .note.GNU-stack, "", %progbits
