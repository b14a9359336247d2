	.section .rodata
	.globl stub_notices
stub_notices:
	.incbin "LICENSE"
	.byte '\n'
	.incbin "NOTICES"
	.byte 0

	.section .note.GNU-stack, "", %progbits
