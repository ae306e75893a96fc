/*
 * All that the recorder knows of the processor and its calling convention. Each architecture has a
 * block of constants here, and a folder that defines the functions and that nothing else includes.
 */
#pragma once

#include <elf.h>
#include <sys/user.h>

#include "collect/memory/stack.h"
#include "common/base/cursor.h"
#include "common/format/waits.h"

#ifdef __x86_64__

#define MX_ELF_MACHINE EM_X86_64

/* Registers by their roles, in DWARF's numbering. */
#define MX_REG_COUNT 17
#define MX_REG_FP 6
#define MX_REG_SP 7
#define MX_REG_PC 16
#define MX_REG_RETURN_ADDRESS 16 /* its column in CFI */
#define MX_REG_EXCEPTION 0       /* this and the next bring an exception to its handler */
#define MX_REG_GO_G 14           /* Go code keeps its goroutine here */
#define MX_REG_GO_M 3            /* and its calls of the vDSO the thread */
#define MX_REG_GO_VFORK_RETURN 12

#define MX_CALL_BYTES 7            /* the most that a call instruction takes, without prefixes */
#define MX_CALL_PUSH_BYTES MX_WORD /* by which it lowers the stack pointer */
#define MX_CALL_ALIGNMENT 16
#define MX_RED_ZONE_BYTES 128
#define MX_SIGNAL_RETURN_BYTES 9 /* the most that mx_arch_is_signal_return() needs */
#define MX_THREAD_START_BYTES 32 /* before a return address, for mx_arch_starts_thread() */
#define MX_THUNK_BYTES 16

/* Where musl and glibc have a thread's id, from its thread pointer. */
#define MX_THREAD_ID_OFFSETS 48, 720

/* How a uprobe at a function's entry fetches the return address. */
#define MX_UPROBE_RETURN_ADDRESS "$stack0"

#else
#error "mx records only on x86-64"
#endif

/* Registers */

typedef unsigned MxRegister;

typedef struct {
	uint64_t value[MX_REG_COUNT];
	uint64_t known; /* a bit for each register */
} MxRegisters;

static inline bool mx_registers_have(const MxRegisters *registers, uint64_t number)
{
	return number < MX_REG_COUNT && registers->known >> number & 1;
}

static inline bool mx_registers_get(const MxRegisters *registers, uint64_t number, uint64_t *value)
{
	if (!mx_registers_have(registers, number))
		return false;
	*value = registers->value[number];
	return true;
}

static inline void mx_registers_set(MxRegisters *registers, MxRegister number, uint64_t value)
{
	registers->value[number] = value;
	registers->known |= UINT64_C(1) << number;
}

static inline void mx_registers_forget(MxRegisters *registers, MxRegister number)
{
	registers->value[number] = 0;
	registers->known &= ~(UINT64_C(1) << number);
}

/** The registers to ask perf for, as sample_regs_user. */
uint64_t mx_registers_perf_mask(void);

/** Fills @registers from the MX_REG_COUNT @values that perf gives for that mask. */
void mx_registers_from_perf(MxRegisters *registers, const uint64_t *values);

/* Threads and system calls */

/** The registers of a thread that ptrace has stopped, and the system call that it was leaving. */
typedef struct user_regs_struct MxStopped;

/** False if the tracee @tid is gone. */
bool mx_stopped_read(MxStopped *stopped, pid_t tid);

/** Sets @registers and returns the thread pointer. A 32-bit program has neither. */
uint64_t mx_stopped_describe(const MxStopped *stopped, MxRegisters *registers);

bool mx_stopped_is_in_call(const MxStopped *stopped);

/** If the call failed with EINTR, has the kernel repeat it unless a signal handler runs first. */
void mx_stopped_undo_interruption(MxStopped *stopped, pid_t tid);

/** The thread pointer of @tid, found without a stop; 0 if its C library does not tell. */
uint64_t mx_arch_find_thread_pointer(pid_t tid);

/** Why a thread is blocked in @call, whose first two @arguments these are; or in none, if -1. */
MxWaitCause mx_call_wait_cause(long call, const uint64_t *arguments);

/* Frames, by the calling convention alone */

/** Whether the MX_CALL_BYTES @bytes before some address end in a call instruction. */
bool mx_arch_ends_in_call(const uint8_t *bytes);

/** For such bytes: whether the call is direct, and then its @distance from their end. */
bool mx_arch_is_direct_call(const uint8_t *bytes, int64_t *distance);

/** Whether @code is what a signal handler returns to. */
bool mx_arch_is_signal_return(MxCursor code);

/** Whether @code is that of a new thread, from its system call to its first call of a function. */
bool mx_arch_starts_thread(MxCursor code);

/** Makes @interrupted the registers that the kernel has saved at the stack pointer of @frame. */
bool mx_arch_pop_signal(MxStackView *stack, const MxRegisters *frame, MxRegisters *interrupted);

/** Makes @caller the caller of a frame that holds only its return address. */
bool mx_arch_pop_return(MxStackView *stack, const MxRegisters *callee, MxRegisters *caller);

/** Makes @caller the caller of a frame that ends at @end in a saved fp and a return address. */
bool mx_arch_pop_frame(MxStackView *stack, uint64_t end, MxRegisters *caller);

/** Makes @caller the caller of a frame that its frame pointer links. */
bool mx_arch_pop_linked(MxStackView *stack, const MxRegisters *callee, MxRegisters *caller);

/**
 * The same for code that was stopped anywhere. In a prologue, an epilogue or a stub the frame
 * pointer is the caller's, and following it would skip a frame. False if the next instructions
 * don't tell, as in the body of a function with a frame.
 */
bool mx_arch_pop_leaf(MxStackView *stack, const MxRegisters *callee, MxRegisters *caller);

/** How far @code lowers the stack pointer before its first jump or call, at least. */
uint64_t mx_arch_prologue_depth(MxCursor code);

/** Whether a function that starts with @code can bear a uprobe. */
bool mx_arch_can_bear_uprobe(MxCursor code);

/*
 * Emulation runs the next few instructions with a sample's values, to see what they do to the
 * stack. That finds the caller from the middle of any prologue, epilogue or stub.
 */

#define MX_EMULATED_STORES 48

typedef struct {
	uint64_t address, value;
	bool known;
} MxEmulatedStore;

typedef struct {
	MxRegisters registers;
	uint64_t highest_sp;
	bool passed_call;
	MxStackView *stack; /* without symbols */
	GArray *symbols;    /* uint64_t: the address that each was loaded from, or 0 */
	MxEmulatedStore stores[MX_EMULATED_STORES];
	size_t store_count;
} MxEmulation;

typedef struct {
	uint64_t start, end; /* a jump elsewhere ends the run */
	uint64_t goal;       /* so does getting here, unless it is 0 */
	unsigned patience; /* and so do this many instructions that leave the stack pointer alone */

	bool stops_at_leave;
	bool expects_no_exception; /* so after a call, the test for one gives zero */
	bool is_after_call;        /* the pc is a return address */
} MxEmulationBounds;

typedef enum {
	MX_EMULATION_STUCK,
	MX_EMULATION_AT_GOAL,
	MX_EMULATION_AT_RETURN, /* the return address is on top of the stack */
	MX_EMULATION_JUMPED,    /* to the pc, if that is known */
} MxEmulationEnd;

/** Runs from @start. Conditions are not evaluated: every path treats the stack alike. */
MxEmulationEnd mx_emulate(MxStackView *stack, const MxRegisters *start,
			  const MxEmulationBounds *bounds, MxEmulation *result);

/** Makes @caller of the return address that is on top of the stack where @emulation ended. */
bool mx_emulation_return(const MxEmulation *emulation, MxRegisters *caller);

/** Reads the stack as the run has left it. */
bool mx_emulation_read(const MxEmulation *emulation, uint64_t address, uint64_t *value);

/*
 * Inference works out from a function's instructions what its CFI would say. It emulates all paths,
 * with symbols for values, until one returns.
 */

typedef struct {
	MxMemory *memory;
	uint64_t start, end;
} MxCodeRange;

/** One of the caller's registers: a register of the callee, or the word near one, plus a number. */
typedef struct {
	bool is_known, is_loaded;
	uint8_t base; /* MX_REG_COUNT is the caller's stack pointer */
	int32_t slot, offset;
} MxOrigin;

typedef struct {
	MxOrigin origins[MX_REG_COUNT];
} MxFrameRule;

typedef enum {
	MX_INFERRED_NOTHING,
	MX_INFERRED_GUESS, /* the path may have run off the function, or ends in a computed jump */
	MX_INFERRED_RULE,
	MX_INFERRED_VARYING, /* no one rule holds there */
} MxInferred;

/**
 * Finds the @rule at the pc of @registers, by the way out of its function. The other registers only
 * suggest where a computed jump leads.
 */
MxInferred mx_infer_from_exit(const MxCodeRange *code, const MxRegisters *registers,
			      bool is_after_call, MxFrameRule *rule);

/** The addresses shortly before @pc at which a function can begin, in order. */
GArray *mx_infer_entries(const MxCodeRange *code, uint64_t pc);

/** Finds the @rule at @pc by the way there, if its function begins at @entry. */
bool mx_infer_from_entry(const MxCodeRange *code, uint64_t entry, uint64_t pc, MxFrameRule *rule);

/** Narrows @code to what a call of @entry can run. False if that can't be told. */
bool mx_infer_reach(MxCodeRange *code, uint64_t entry);

bool mx_frame_rule_apply(const MxFrameRule *rule, MxStackView *stack, const MxRegisters *callee,
			 MxRegisters *caller);

/* What the assembly of Go's runtime does to the stack pointer, beyond what its tables say */

typedef struct {
	MxRegister copy;    /* holds an earlier stack pointer; or MX_REG_COUNT */
	uint32_t copied_at; /* where in the code it was taken */
	bool is_aligned;    /* the stack pointer has been rounded down */
	bool is_switched;   /* it has been loaded with another stack's */
} MxGoSwitch;

/** Follows a function's @code from its start to the instruction that holds @offset. */
bool mx_arch_go_switch_at(MxCursor code, size_t offset, MxGoSwitch *state);

/** The offset of curg in an m, as the @code of runtime.systemstack has it; or 0. */
uint32_t mx_arch_go_curg_offset(MxCursor code);

/* HotSpot's generated code */

typedef struct {
	/* An interpreted method is entered with the first two, and runs with the third. */
	MxRegister method, sender_sp, bcp;
	MxRegister throwing_pc; /* a stub that throws has the return address here */

	/* How far below an interpreted frame's pointer it keeps those. */
	uint64_t method_slot, sender_sp_slot, bcp_slot, bcp_slot_of_8;

	/* The code at which a method's entry takes the return address, and links its frame. */
	const char *takes_return, *links_frame;
	MxRegister taken_return;
	uint64_t taken_until; /* that register serves up to so many bytes into the latter */
} MxHotspotAbi;

extern const MxHotspotAbi mx_hotspot_abi;

/* For the preloaded library */

/** Calls @function on the stack that ends at @end. Unwinding leads from there back to this one. */
void mx_call_on_stack(void *argument, void (*function)(void *argument), void *end);

/** Entry points that differ only in their number, for functions of up to five integer arguments. */
#define MX_THUNKS 2048
extern const char mx_thunks[MX_THUNKS][MX_THUNK_BYTES] __attribute__((visibility("hidden")));

/** Their user defines this. Thunk @number jumps here, so it returns to the thunk's caller. */
uintptr_t mx_thunk_enter(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e,
			 unsigned number);
