# Assembly routines that lack a size, a type or unwind information.
	.text
	.globl	sized, sizeless, untyped
	.type	sized, @function
sized:
	nop
inside_label:
	ret
	.size	sized, . - sized

	.type	hidden, @function
hidden:
	.cfi_startproc
	nop
	ret
	.cfi_endproc
	.size	hidden, . - hidden

	.type	sizeless, @function
sizeless:
	nop
	ret

untyped:
	.cfi_startproc
	nop
	ret
	.cfi_endproc

	.section .note.GNU-stack, "", @progbits
