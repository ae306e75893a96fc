#include "collect/arch/x86_64/machine.h"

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

/* MX_REG_COUNT for all but the 64-bit general registers. */
static MxRegister own_register(ZydisRegister name)
{
	return name >= ZYDIS_REGISTER_RAX && name <= ZYDIS_REGISTER_R15
		       ? general_registers[name - ZYDIS_REGISTER_RAX]
		       : MX_REG_COUNT;
}

MxRegister mx_operand_register(const ZydisDecodedOperand *operand)
{
	return operand->type == ZYDIS_OPERAND_TYPE_REGISTER
		       ? own_register(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64,
								       operand->reg.value))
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

static size_t find_store(const MxEmulation *emulation, uint64_t address)
{
	size_t i = 0;

	while (i < emulation->store_count && emulation->stores[i].address != address)
		i++;
	return i;
}

bool mx_emulation_read(const MxEmulation *emulation, uint64_t address, uint64_t *value)
{
	size_t i = find_store(emulation, address);

	if (i == emulation->store_count)
		return mx_stack_part_read(&emulation->stack->top, address, value);
	*value = emulation->stores[i].value;
	return emulation->stores[i].known;
}

static Value new_symbol(const MxEmulation *emulation, uint64_t source)
{
	GArray *symbols = emulation->symbols;

	if (symbols->len == MX_MAX_SYMBOLS)
		return (Value){ 0, false };
	g_array_append_val(symbols, source);
	return (Value){ mx_symbol(symbols->len - 1), true };
}

static bool is_number(const MxEmulation *emulation, Value value)
{
	return value.known && (!emulation->symbols || mx_symbol_index(value.number) < 0);
}

static Value load(const MxEmulation *emulation, Value address)
{
	Value value = { 0, false };

	if (address.known && emulation->symbols &&
	    find_store(emulation, address.number) == emulation->store_count)
		return new_symbol(emulation, address.number);
	value.known = address.known && mx_emulation_read(emulation, address.number, &value.number);
	return value;
}

static void store(MxEmulation *emulation, Value address, Value value)
{
	size_t i = find_store(emulation, address.number);

	/* A search is long, and what a function saves for its caller is always known. */
	if (!address.known || i == MX_EMULATED_STORES ||
	    (i == emulation->store_count && emulation->symbols && !value.known))
		return;
	emulation->stores[i] = (MxEmulatedStore){ address.number, value.number, value.known };
	emulation->store_count = MAX(emulation->store_count, i + 1);
}

static Value address_of(const MxEmulation *emulation, const ZydisDecodedOperand *operand)
{
	Value base = operand->mem.base == ZYDIS_REGISTER_RIP
			     ? get(emulation, MX_REG_PC)
			     : get(emulation, own_register(operand->mem.base));
	Value index = operand->mem.index ? get(emulation, own_register(operand->mem.index))
					 : (Value){ 0, true };

	return (Value){ base.number + operand->mem.disp.value + index.number * operand->mem.scale,
			base.known && is_number(emulation, index) };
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
		set(emulation, mx_operand_register(operand), value);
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

static void calculate(MxEmulation *emulation, const MxX86Instruction *instruction)
{
	Value left = read_operand(emulation, &instruction->operands[0]);
	Value right = read_operand(emulation, &instruction->operands[1]);
	ZydisMnemonic mnemonic = instruction->info.mnemonic;

	/* A stack pointer that is aligned, or moved by a variable, is still a place to store at. */
	if (emulation->symbols && (mnemonic == ZYDIS_MNEMONIC_AND || !is_number(emulation, right)))
		left = new_symbol(emulation, 0);
	else if (mnemonic == ZYDIS_MNEMONIC_AND)
		left = (Value){ left.number & right.number, left.known && right.known };
	else
		left = (Value){ left.number + (mnemonic == ZYDIS_MNEMONIC_ADD ? right.number
									      : -right.number),
				left.known && right.known };
	write_operand(emulation, &instruction->operands[0], left);
}

static void exchange(MxEmulation *emulation, const ZydisDecodedOperand *operands)
{
	Value first = read_operand(emulation, &operands[0]);

	write_operand(emulation, &operands[0], read_operand(emulation, &operands[1]));
	write_operand(emulation, &operands[1], first);
}

void mx_machine_execute(MxEmulation *emulation, const MxX86Instruction *instruction)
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
	case ZYDIS_MNEMONIC_XCHG:
		exchange(emulation, operands);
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

bool mx_machine_fetch(MxEmulation *emulation, MxCodeWindow *window, MxX86Instruction *instruction)
{
	uint64_t pc = emulation->registers.value[MX_REG_PC];
	ZydisDecoder decoder;

	if (pc - window->start >= window->size ||
	    window->start + window->size - pc < ZYDIS_MAX_INSTRUCTION_LENGTH) {
		window->start = pc;
		window->size = mx_memory_read_some(window->memory, pc, window->bytes,
						   sizeof(window->bytes));
	}
	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, window->bytes + (pc - window->start),
						 window->start + window->size - pc,
						 &instruction->info, instruction->operands)))
		return false;
	mx_registers_set(&emulation->registers, MX_REG_PC, pc + instruction->info.length);

	ZydisMnemonic mnemonic = instruction->info.mnemonic;

	return mnemonic != ZYDIS_MNEMONIC_HLT && mnemonic != ZYDIS_MNEMONIC_INT3 &&
	       mnemonic != ZYDIS_MNEMONIC_UD2;
}

void mx_machine_return(MxEmulation *emulation)
{
	set(emulation, MX_REG_PC, pop(emulation));
}

bool mx_machine_target(const MxEmulation *emulation, const MxX86Instruction *jump, uint64_t *target)
{
	Value value = read_operand(emulation, &jump->operands[0]);

	*target = value.number +
		  (mx_instruction_is_direct(jump) ? emulation->registers.value[MX_REG_PC] : 0);
	return value.known;
}
