# The code of walk.c, which code.bash writes. Samples are at its local labels; a caller's is
# inside the call.
	.file 1 "walk.c"
	.text
	.type walk, @function
walk:
	.loc 1 2
	push %rbx
.Ltest:
	.loc 1 4
	test %edi, %edi
	js walk.cold
	jz 1f
	.loc 1 5
	dec %edi
.Lrecursion:
	call walk
	.set .Lin_recursion, . - 1
1:	.loc 1 7
	call leaf
	.set .Lin_call, . - 1
	call puts@PLT
	call *abort@GOTPCREL(%rip)
	call *%rax
	.byte 0x06
	.loc 1 8
	ret
	.size walk, . - walk

	.type leaf, @function
leaf:
.Lleaf:
	.loc 1 9
	xor %eax, %eax
	ret
	.size leaf, . - leaf

	.type walk.cold, @function
walk.cold:
	.loc 1 4
	neg %edi
.Lcold:
	jmp walk
	.size walk.cold, . - walk.cold
	.section .note.GNU-stack, "", @progbits
