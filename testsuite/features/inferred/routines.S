/* Loops as people write them by hand. Each takes a count, and keeps what the ABI says that it must. */
#define BEGIN(name) .globl name; .type name, @function; name:
#define END(name) .size name, . - name

	.text

/* No CFI, and the frame pointer is just another register. */
BEGIN(without_cfi)
	push %rbx
	push %rbp
	mov %rdi, %rbp
1:	.rept 3000
	add %rbp, %rbx
	.endr
	dec %rbp
	jnz 1b
	pop %rbp
	pop %rbx
	ret
END(without_cfi)

/* Its CFI says that it has no frame, and a return address of long ago is where that points. */
BEGIN(with_false_cfi)
	.cfi_startproc
	push %rbx
	mov %rsp, %rbx
	sub $4096, %rsp
	and $-4096, %rsp
	mov %rsi, (%rsp)
	imul $3000, %rdi
1:	dec %rdi
	jnz 1b
	mov %rbx, %rsp
	pop %rbx
	ret
	.cfi_endproc
END(with_false_cfi)

/* The old stack pointer is in the frame, and a helper is called without regard to alignment. */
BEGIN(with_saved_pointer)
	mov %rsp, %rax
	push %r12
	sub $200, %rsp
	and $-64, %rsp
	mov %rax, 128(%rsp)
	mov %rdi, %r12
1:	call helper
	dec %r12
	jnz 1b
	mov 128(%rsp), %rax
	mov -8(%rax), %r12
	mov %rax, %rsp
	ret
END(with_saved_pointer)

BEGIN(helper)
	mov $3000, %ecx
1:	dec %ecx
	jnz 1b
	ret
END(helper)

/* Its CFI is true, but needs a word below the stack pointer. */
BEGIN(with_red_zone)
	.cfi_startproc
	mov %rsp, %rax
	.cfi_def_cfa_register %rax
	sub $64, %rsp
	and $-64, %rsp
	mov %rax, 16(%rsp)
	mov %rax, -8(%rsp)
	/* CFA = *(rsp - 8) + 8 */
	.cfi_escape 0x0f, 5, 0x77, 0x78, 0x06, 0x23, 0x08
	imul $3000, %rdi
1:	dec %rdi
	jnz 1b
	mov -8(%rsp), %rsp
	.cfi_def_cfa %rsp, 8
	ret
	.cfi_endproc
END(with_red_zone)

/* No one rule holds in its loop, and the nearer return has a return address of long ago. */
BEGIN(with_varying_frame)
	sub $16, %rsp
	mov %rsi, (%rsp)
	imul $3000, %rdi
1:	dec %rdi
	jnz 1b
	test %rsi, %rsi
	jnz 2f
	ret
2:	add $16, %rsp
	ret
END(with_varying_frame)

/* It goes round through a register. */
BEGIN(with_computed_jump)
	push %r14
	push %r15
	lea 2f(%rip), %r14
1:	mov $3000, %ecx
3:	dec %ecx
	jnz 3b
	jmp *%r14
2:	dec %rdi
	jnz 1b
	pop %r15
	pop %r14
	ret
END(with_computed_jump)

	.section .note.GNU-stack, "", @progbits
