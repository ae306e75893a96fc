#include "collect/arch/x86_64/registers.h"

const MxHotspotAbi mx_hotspot_abi = {
	.method = MX_REG_RBX,
	.sender_sp = MX_REG_R13,
	.bcp = MX_REG_R13,
	.throwing_pc = MX_REG_RDX,
	.sender_sp_slot = 1 * MX_WORD,
	.method_slot = 3 * MX_WORD,
	.bcp_slot = 8 * MX_WORD,
	.bcp_slot_of_8 = 7 * MX_WORD,
	.takes_return = "\x58\x4c\x8d\x74\xcc", /* pop rax; lea r14, [rsp + rcx * 8 - 8] */
	.links_frame = "\x50\x55\x48\x8b\xec",  /* push rax; push rbp; mov rbp, rsp */
	.taken_return = MX_REG_RAX,
	.taken_until = 2,
};
