#include "collect/arch/arch.h"

#define TEXT(number) #number
#define NUMBER(macro) TEXT(macro)

/* clang-format off */
__asm__(".pushsection .text\n"
	".globl mx_thunks\n"
	".hidden mx_thunks\n"
	".type mx_thunks, @function\n"
	".balign " NUMBER(MX_THUNK_BYTES) "\n"
	"mx_thunks: .cfi_startproc\n"
	".set .Lthunk, 0\n"
	".rept " NUMBER(MX_THUNKS) "\n"
	"	endbr64\n"
	"	mov $.Lthunk, %r9d\n"
	"	jmp mx_thunk_enter\n"
	"	.balign " NUMBER(MX_THUNK_BYTES) "\n"
	"	.set .Lthunk, .Lthunk + 1\n"
	".endr\n"
	".cfi_endproc\n"
	".size mx_thunks, . - mx_thunks\n"
	".popsection");
/* clang-format on */
