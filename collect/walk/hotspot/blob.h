/* A piece of the JVM's code cache: a compiled method or some stubs. */
#pragma once

#include "collect/walk/hotspot/vm.h"

#define MX_MAX_BLOB_HEADER 512

typedef struct {
	uint64_t start, end;
} MxCodeSpan;

typedef struct {
	uint64_t address; /* of its header */
	uint64_t end;
	MxCodeSpan code;
	char name[64];
	uint64_t name_address;
	uint64_t frame_size; /* in bytes, with the return address; 0 if it has none or it varies */
	uint64_t frame_complete; /* the address from which the frame is whole, or 0 */
	uint32_t code_id;        /* 0 until it is in the jitmap */

	/* Of a compiled method or native wrapper: */
	bool is_method, is_wrapper, is_osr;
	uint32_t compile_id, tier;
	uint64_t method;
	uint64_t osr_entry; /* or 0 */
	uint64_t stubs; /* from here on are its calls to the interpreter, and then its handlers */
	uint64_t deopt_handlers[2];
	uint64_t original_pc; /* the offset in a deoptimised frame at which its pc is kept */
	MxCodeSpan pcs, scopes, metadata;
	uint8_t *debug_info; /* those three spans end to end, once read */

	bool sampled;
	uint64_t checked_round;
	int64_t valid_from; /* an earlier sample may be of other code that was in its place */
	int64_t used_at;    /* by a sample; 0 if by none */
	GArray *sites;      /* the addresses in it that the code cache remembers */
} MxBlob;

/** What a heap block holds, as far as one quick read tells. */
typedef struct {
	uint32_t compile_id; /* 0 if it is no method */
	enum {
		MX_BLOB_FREE,
		MX_BLOB_OTHER,
		MX_BLOB_DEAD,
		MX_BLOB_INSTALLING,
		MX_BLOB_IN_USE,
		MX_BLOB_NOT_ENTRANT
	} state;
} MxBlobStatus;

/** Fills @statuses for the @count @blocks, and returns for how many it could. */
size_t mx_blobs_read_status(MxVm *vm, const uint64_t *blocks, size_t count, MxBlobStatus *statuses);

static inline uint64_t mx_blob_block(const MxVm *vm, const MxBlob *blob)
{
	return blob->address - mx_vm_where(&vm->structs, MX_VM_BLOCK_SIZE);
}

/** Reads the blob in the heap block at @block. NULL if that is free or makes no sense. */
MxBlob *mx_blob_read(MxVm *vm, uint64_t block);

/** Whether the process still has @blob, or is gone and so has no other. */
bool mx_blob_is_current(MxVm *vm, const MxBlob *blob);

/** Its id in the jitmap, where it is entered when first asked for. */
uint32_t mx_blob_code_id(MxVm *vm, MxBlob *blob);

void mx_blob_free(MxBlob *blob);
