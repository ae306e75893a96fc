/* Reading x86-64 code: calls, and the emulator. */
#include <unistd.h>

#include "collect/arch/arch.h"

#define STACK 0x7000

static bool ends_in_call(const char *bytes, size_t size)
{
	uint8_t padded[MX_CALL_BYTES];

	memset(padded, 0x90, sizeof(padded));
	memcpy(padded + sizeof(padded) - size, bytes, size);
	return mx_arch_ends_in_call(padded);
}

#define ENDS_IN_CALL(bytes) ends_in_call(bytes, sizeof(bytes) - 1)

static void test_calls(void)
{
	g_assert_true(ENDS_IN_CALL("\xe8\1\2\3\4"));
	g_assert_true(ENDS_IN_CALL("\x41\xff\xd2"));         /* call r10 */
	g_assert_true(ENDS_IN_CALL("\xff\x50\x10"));         /* call [rax + 16] */
	g_assert_true(ENDS_IN_CALL("\xff\x15\1\2\3\4"));     /* call [rip + ...] */
	g_assert_true(ENDS_IN_CALL("\xff\x14\xc5\1\2\3\4")); /* call [rax * 8 + ...] */
	g_assert_false(ENDS_IN_CALL("\xe9\1\2\3\4"));        /* jmp */
	g_assert_false(ENDS_IN_CALL("\xff\xe0"));            /* jmp rax */
	g_assert_false(ENDS_IN_CALL("\xff\xd0\x90"));
}

static const uint64_t words[] = { 100, 101, 102, 103, 104, 105 };
static MxEmulation emulation;

/* Starts with rsp at the first of the words and rbp at the third. */
static MxEmulationEnd run(const char *code, size_t size, size_t goal)
{
	static MxMemory memory;
	static MxStackView stack;
	uint64_t start = (uintptr_t)code;
	MxRegisters registers = { 0 };

	memory = mx_memory_of_process(getpid());
	stack = (MxStackView){ &memory, .top = { STACK, (const uint8_t *)words, sizeof(words) } };
	mx_registers_set(&registers, MX_REG_PC, start);
	mx_registers_set(&registers, MX_REG_SP, STACK);
	mx_registers_set(&registers, MX_REG_FP, STACK + 16);
	return mx_emulate(
		&stack, &registers,
		&(MxEmulationBounds){ start, start + size, goal ? start + goal : 0, .patience = 8 },
		&emulation);
}

#define RUN(code, goal) run(code, sizeof(code) - 1, goal)

static uint64_t value_of(MxRegister name)
{
	uint64_t value = 0;

	g_assert_true(mx_registers_get(&emulation.registers, name, &value));
	return value;
}

static void test_epilogues(void)
{
	/* add rsp, 16; pop rbp; ja +0; ret */
	g_assert_cmpint(RUN("\x48\x83\xc4\x10\x5d\x77\x00\xc3", 0), ==, MX_EMULATION_AT_RETURN);
	g_assert_cmpuint(value_of(MX_REG_SP), ==, STACK + 24);
	g_assert_cmpuint(value_of(MX_REG_FP), ==, 102);
	/* leave; pop r13; jmp r13 */
	g_assert_cmpint(RUN("\xc9\x41\x5d\x41\xff\xe5", 0), ==, MX_EMULATION_JUMPED);
	g_assert_cmpuint(value_of(MX_REG_PC), ==, 103);
}

static void test_prologue(void)
{
	uint64_t saved = 0;

	/* sub rsp, 24; mov [rsp + 16], rbp; xor ebp, ebp */
	g_assert_cmpint(RUN("\x48\x83\xec\x18\x48\x89\x6c\x24\x10\x31\xed", 11), ==,
			MX_EMULATION_AT_GOAL);
	g_assert_cmpuint(value_of(MX_REG_SP), ==, STACK - 24);
	g_assert_true(mx_emulation_read(&emulation, STACK - 8, &saved));
	g_assert_cmpuint(saved, ==, STACK + 16);
	g_assert_false(mx_registers_get(&emulation.registers, MX_REG_FP, &saved));
}

static void test_loops(void)
{
	/* je +2; jmp -4; pop rax; ret */
	g_assert_cmpint(RUN("\x74\x02\xeb\xfc\x58\xc3", 0), ==, MX_EMULATION_AT_RETURN);
	g_assert_cmpuint(emulation.highest_sp, ==, STACK + 8);
	/* push rax; jmp -3 */
	g_assert_cmpint(RUN("\x50\xeb\xfd", 0), ==, MX_EMULATION_STUCK);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/instructions/calls", test_calls);
	g_test_add_func("/instructions/epilogues", test_epilogues);
	g_test_add_func("/instructions/prologue", test_prologue);
	g_test_add_func("/instructions/loops", test_loops);
	return g_test_run();
}
