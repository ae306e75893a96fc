/*
 * Works out from a function's instructions what its CFI would say. All of its paths are run on
 * paper, with symbols for values, until one returns.
 */
#pragma once

#include "collect/arch/x86_64/paths.h"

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
MxInferred mx_infer_from_exit(const MxCode *code, const MxRegisters *registers, bool is_after_call,
			      MxFrameRule *rule);

/** The addresses shortly before @pc at which a function can begin, in order. */
GArray *mx_infer_entries(const MxCode *code, uint64_t pc);

/** Finds the @rule at @pc by the way there, if its function begins at @entry. */
bool mx_infer_from_entry(const MxCode *code, uint64_t entry, uint64_t pc, MxFrameRule *rule);

/** Narrows @code to what a call of @entry can run. False if that can't be told. */
bool mx_infer_reach(MxCode *code, uint64_t entry);

bool mx_frame_rule_apply(const MxFrameRule *rule, MxStack *stack, const MxRegisters *callee,
			 MxRegisters *caller);
