#include "collect/arch/x86_64/emulate.h"

#include <Zydis/Zydis.h>

#define MAX_STEPS 512

/* In Zydis's order. */
static const MxRegister general_registers[] = {
	MX_REG_RAX, MX_REG_RCX, MX_REG_RDX, MX_REG_RBX, MX_REG_SP,  MX_REG_FP,
	MX_REG_RSI, MX_REG_RDI, MX_REG_R8,  MX_REG_R9,  MX_REG_R10, MX_REG_R11,
	MX_REG_R12, MX_REG_R13, MX_REG_R14, MX_REG_R15,
};

typedef struct {
	uint64_t number;
	bool known;
} Value;

typedef struct {
	uint64_t start;
	size_t size;
	uint8_t bytes[256];
} Window;

typedef struct {
	uint64_t pcs[32];
	size_t count;
} Branches;

typedef struct {
	ZydisDecodedInstruction info;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Instruction;

/* MX_REG_COUNT for all but the 64-bit general registers. */
static MxRegister own_register(ZydisRegister name)
{
	return name >= ZYDIS_REGISTER_RAX && name <= ZYDIS_REGISTER_R15
		       ? general_registers[name - ZYDIS_REGISTER_RAX]
		       : MX_REG_COUNT;
}

static Value get(const MxEmulation *emulation, MxRegister name)
{
	Value value = { 0, false };

	value.known = mx_registers_get(&emulation->registers, name, &value.number);
	return value;
}

static void set(MxEmulation *emulation, MxRegister name, Value value)
{
	if (name == MX_REG_COUNT)
		return;
	if (value.known)
		mx_registers_set(&emulation->registers, name, value.number);
	else
		mx_registers_forget(&emulation->registers, name);
}

static Value plus(Value value, uint64_t step)
{
	return (Value){ value.number + step, value.known };
}

bool mx_emulation_read(const MxEmulation *emulation, uint64_t address, uint64_t *value)
{
	for (size_t i = emulation->store_count; i--;) {
		if (emulation->stores[i].address == address) {
			*value = emulation->stores[i].value;
			return emulation->stores[i].known;
		}
	}
	return mx_stack_part_read(&emulation->stack->top, address, value);
}

static Value load(const MxEmulation *emulation, Value address)
{
	Value value = { 0, false };

	value.known = address.known && mx_emulation_read(emulation, address.number, &value.number);
	return value;
}

static void store(MxEmulation *emulation, Value address, Value value)
{
	if (!address.known || emulation->store_count == MX_EMULATED_STORES)
		return;
	emulation->stores[emulation->store_count].address = address.number;
	emulation->stores[emulation->store_count].value = value.number;
	emulation->stores[emulation->store_count++].known = value.known;
}

static Value address_of(const MxEmulation *emulation, const ZydisDecodedOperand *operand)
{
	Value address =
		plus(get(emulation, own_register(operand->mem.base)), operand->mem.disp.value);
	Value index = operand->mem.index ? get(emulation, own_register(operand->mem.index))
					 : (Value){ 0, true };

	return (Value){ address.number + index.number * operand->mem.scale,
			address.known && index.known };
}

static Value read_operand(const MxEmulation *emulation, const ZydisDecodedOperand *operand)
{
	if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
		return (Value){ operand->imm.value.u, true };
	if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
		return get(emulation, own_register(operand->reg.value));
	if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->size == 64)
		return load(emulation, address_of(emulation, operand));
	return (Value){ 0, false };
}

static void write_operand(MxEmulation *emulation, const ZydisDecodedOperand *operand, Value value)
{
	value.known &= operand->size == 64;
	if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
		set(emulation,
		    own_register(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64,
								  operand->reg.value)),
		    value);
	else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
		 operand->mem.base == ZYDIS_REGISTER_RSP)
		store(emulation, address_of(emulation, operand), value);
}

static void push(MxEmulation *emulation, Value value)
{
	set(emulation, MX_REG_SP, plus(get(emulation, MX_REG_SP), -MX_WORD));
	store(emulation, get(emulation, MX_REG_SP), value);
}

static Value pop(MxEmulation *emulation)
{
	Value value = load(emulation, get(emulation, MX_REG_SP));

	set(emulation, MX_REG_SP, plus(get(emulation, MX_REG_SP), MX_WORD));
	return value;
}

static void calculate(MxEmulation *emulation, const Instruction *instruction)
{
	Value left = read_operand(emulation, &instruction->operands[0]);
	Value right = read_operand(emulation, &instruction->operands[1]);

	if (instruction->info.mnemonic == ZYDIS_MNEMONIC_AND)
		left.number &= right.number;
	else
		left.number += instruction->info.mnemonic == ZYDIS_MNEMONIC_ADD ? right.number
										: -right.number;
	write_operand(emulation, &instruction->operands[0],
		      (Value){ left.number, left.known && right.known });
}

static void execute(MxEmulation *emulation, const Instruction *instruction)
{
	const ZydisDecodedOperand *operands = instruction->operands;

	switch (instruction->info.mnemonic) {
	case ZYDIS_MNEMONIC_PUSH:
	case ZYDIS_MNEMONIC_PUSHFQ:
		push(emulation, read_operand(emulation, &operands[0]));
		break;
	case ZYDIS_MNEMONIC_POP:
		write_operand(emulation, &operands[0], pop(emulation));
		break;
	case ZYDIS_MNEMONIC_POPFQ:
		pop(emulation);
		break;
	case ZYDIS_MNEMONIC_LEAVE:
		set(emulation, MX_REG_SP, get(emulation, MX_REG_FP));
		set(emulation, MX_REG_FP, pop(emulation));
		break;
	case ZYDIS_MNEMONIC_MOV:
		write_operand(emulation, &operands[0], read_operand(emulation, &operands[1]));
		break;
	case ZYDIS_MNEMONIC_LEA:
		write_operand(emulation, &operands[0], address_of(emulation, &operands[1]));
		break;
	case ZYDIS_MNEMONIC_ADD:
	case ZYDIS_MNEMONIC_SUB:
	case ZYDIS_MNEMONIC_AND:
		calculate(emulation, instruction);
		break;
	case ZYDIS_MNEMONIC_CALL:
		emulation->passed_call = true;
		break;
	default:
		for (int i = 0; i < instruction->info.operand_count; i++)
			if (operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
				write_operand(emulation, &operands[i], (Value){ 0, false });
	}
}

static bool decode(MxMemory *memory, Window *window, uint64_t pc, Instruction *instruction)
{
	ZydisDecoder decoder;

	if (pc - window->start >= window->size ||
	    window->start + window->size - pc < ZYDIS_MAX_INSTRUCTION_LENGTH) {
		window->start = pc;
		window->size =
			mx_memory_read_some(memory, pc, window->bytes, sizeof(window->bytes));
	}
	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	return ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, window->bytes + (pc - window->start),
						   window->start + window->size - pc,
						   &instruction->info, instruction->operands));
}

static bool can_pass(const MxCourse *course, ZydisMnemonic mnemonic)
{

	if (mnemonic == ZYDIS_MNEMONIC_LEAVE)
		return !course->stops_at_leave;
	return mnemonic != ZYDIS_MNEMONIC_HLT && mnemonic != ZYDIS_MNEMONIC_INT3 &&
	       mnemonic != ZYDIS_MNEMONIC_UD2;
}

/* The first time by, a conditional jump falls through. Back at it, a loop is left by taking it. */
static bool takes_branch(Branches *seen, uint64_t pc)
{
	for (size_t i = 0; i < seen->count; i++) {
		if (seen->pcs[i] == pc) {
			seen->pcs[i] = seen->pcs[--seen->count];
			return true;
		}
	}
	if (seen->count < G_N_ELEMENTS(seen->pcs))
		seen->pcs[seen->count++] = pc;
	return false;
}

MxEmulationEnd mx_emulate(const MxWalk *walk, const MxCourse *course, MxEmulation *result)
{
	Window window = { .size = 0 };
	Branches seen = { .count = 0 };
	Instruction instruction;
	const ZydisDecodedOperand *first = &instruction.operands[0];
	uint64_t pc = mx_walk_pc(walk);

	result->registers = walk->registers;
	result->stack = walk->stack;
	result->store_count = 0;
	result->highest_sp = mx_walk_sp(walk);
	result->passed_call = false;
	for (unsigned i = 0, idle = 0;
	     i < MAX_STEPS && idle++ < course->patience && get(result, MX_REG_SP).known; i++) {
		if (pc == course->goal)
			return MX_EMULATION_AT_GOAL;
		if (!decode(walk->stack->memory, &window, pc, &instruction) ||
		    !can_pass(course, instruction.info.mnemonic))
			break;
		pc += instruction.info.length;
		if (instruction.info.mnemonic == ZYDIS_MNEMONIC_RET)
			return MX_EMULATION_AT_RETURN;
		if (instruction.info.mnemonic != ZYDIS_MNEMONIC_JMP &&
		    !(instruction.info.meta.category == ZYDIS_CATEGORY_COND_BR &&
		      takes_branch(&seen, pc))) {
			uint64_t sp = result->registers.value[MX_REG_SP];

			execute(result, &instruction);
			if (result->registers.value[MX_REG_SP] != sp)
				idle = 0;
			result->highest_sp =
				MAX(result->highest_sp, result->registers.value[MX_REG_SP]);
			continue;
		}
		bool is_direct = first->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
		Value target = plus(read_operand(result, first), is_direct ? pc : 0);

		if (!is_direct || target.number < course->start || target.number >= course->end) {
			set(result, MX_REG_PC, target);
			return MX_EMULATION_JUMPED;
		}
		pc = target.number;
	}
	return MX_EMULATION_STUCK;
}

bool mx_emulation_return(const MxEmulation *emulation, MxRegisters *caller)
{
	uint64_t sp = emulation->registers.value[MX_REG_SP], pc;

	if (!mx_emulation_read(emulation, sp, &pc))
		return false;
	*caller = emulation->registers;
	mx_registers_set(caller, MX_REG_PC, pc);
	mx_registers_set(caller, MX_REG_SP, sp + MX_WORD);
	return true;
}
