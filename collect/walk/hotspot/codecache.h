/* Finds what is at an address in the JVM's code cache, and remembers it while it stays there. */
#pragma once

#include "collect/arch/arch.h"
#include "collect/walk/hotspot/blob.h"

/** One address in generated code. */
typedef struct {
	MxBlob *blob;
	enum {
		MX_RETURN_UNASKED,
		MX_RETURN_POSSIBLE,
		MX_RETURN_IMPOSSIBLE
	} as_return;
	uint32_t code_id; /* 0 until a frame has been here */
	uint32_t scope;
	uint64_t code_start;
	uint32_t frame_size; /* in bytes, with what is pushed at this point; 0 until it is known */
	bool has_sought_rule;
	MxFrameRule *rule; /* of a stub, if its instructions give one */
} MxCodeSite;

typedef struct {
	uint64_t method; /* its address */
	int32_t bci;
} MxScopePlace;

#define MX_MAX_CODE_HEAPS 8

typedef struct {
	uint64_t address; /* of the CodeHeap */
	MxCodeSpan memory;
	uint64_t segmap; /* a byte for each segment */
	unsigned shift;  /* from segments to bytes */
} MxCodeHeap;

/** Also sets the walker's range of code. NULL if the JVM's heaps make no sense. */
MxCodeCache *mx_code_cache_new(MxVm *vm);
void mx_code_cache_free(MxCodeCache *cache);

/** NULL past the last. */
const MxCodeHeap *mx_code_cache_heap(const MxCodeCache *cache, size_t index);

/** The blob that holds @address, or NULL. It lasts for the round. */
MxBlob *mx_code_cache_blob(MxVm *vm, uint64_t address);

/** Records the end of the blob that was known in @block, if it is gone. */
void mx_code_cache_check(MxVm *vm, uint64_t block);

/** The site at @pc, or NULL. It lasts for the round. */
MxCodeSite *mx_code_cache_find(MxVm *vm, uint64_t pc);

/** The innermost place of the call that returns to @pc in @blob. Its method is 0 if none does. */
MxScopePlace mx_blob_call_place(MxVm *vm, MxBlob *blob, uint64_t pc);

/** Whether a call can return to @pc, which is at @site. */
bool mx_site_is_return(MxVm *vm, MxCodeSite *site, uint64_t pc);

/** Adds the frame that @walk is at, which is at @site; unless its methods are gone. */
bool mx_site_add_frame(MxVm *vm, MxCodeSite *site, MxWalk *walk);
