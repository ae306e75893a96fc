#include "collect/walk/hotspot/blob.h"

#include "collect/walk/hotspot/compilations.h"
#include "collect/walk/hotspot/compile_tasks.h"
#include "collect/walk/hotspot/methods.h"

#define MAX_BLOB_BYTES (256 << 20)
#define NORMAL_ENTRY_BCI (-1)
#define STATUSES_AT_ONCE 32

typedef struct {
	uint8_t bytes[MX_MAX_BLOB_HEADER];
	MxCursor blob;
} BlobHeader;

static size_t header_size(const MxVmStructs *structs)
{
	return MIN(mx_vm_where(structs, MX_VM_BLOCK_SIZE) +
			   mx_vm_where(structs, MX_VM_NMETHOD_SIZE),
		   MX_MAX_BLOB_HEADER);
}

/* Moves from the start of a block to its blob; false if the block is free. */
static bool enter_block(const MxVmStructs *structs, MxCursor *block)
{
	MxCursor start;

	return mx_cursor_take(block, mx_vm_where(structs, MX_VM_BLOCK_SIZE), &start) &&
	       mx_vm_get(structs, MX_VM_BLOCK_USED, start);
}

static bool read_header(MxVm *vm, uint64_t block, BlobHeader *header)
{
	const MxVmStructs *structs = &vm->structs;

	header->blob =
		mx_cursor(header->bytes, mx_memory_read_some(structs->memory, block, header->bytes,
							     header_size(structs)));
	return enter_block(structs, &header->blob);
}

static bool names_method(const char *name)
{
	return name && g_str_has_suffix(name, "nmethod");
}

static MxBlobStatus status_at(const MxVm *vm, MxCursor header)
{
	const MxVmStructs *structs = &vm->structs;

	if (!enter_block(structs, &header))
		return (MxBlobStatus){ 0, MX_BLOB_FREE };
	if (!names_method(
		    mx_vm_constant_string(structs, mx_vm_get(structs, MX_VM_BLOB_NAME, header))))
		return (MxBlobStatus){ 0, MX_BLOB_OTHER };

	MxBlobStatus status = { mx_vm_get(structs, MX_VM_NMETHOD_ID, header), MX_BLOB_DEAD };
	int8_t state = (int8_t)mx_vm_get(structs, MX_VM_NMETHOD_STATE, header);

	/* After the states of code that is merely not entered come those of zombies and unloaded
	 * code. */
	if (state <= 0)
		status.state = state < 0 ? MX_BLOB_INSTALLING : MX_BLOB_IN_USE;
	else if (state <= (vm->version == 8 ? 1 : 2))
		status.state = MX_BLOB_NOT_ENTRANT;
	return status;
}

size_t mx_blobs_read_status(MxVm *vm, const uint64_t *blocks, size_t count, MxBlobStatus *statuses)
{
	MxMemory *memory = vm->structs.memory;
	size_t size = header_size(&vm->structs), done = 0;
	struct iovec ranges[STATUSES_AT_ONCE];
	uint8_t bytes[STATUSES_AT_ONCE * MX_MAX_BLOB_HEADER];

	while (done < count) {
		size_t batch = MIN(count - done, STATUSES_AT_ONCE);

		for (size_t i = 0; i < batch; i++)
			ranges[i] = mx_memory_range(blocks[done + i], size);

		size_t got = memory->gather(memory, ranges, batch, bytes);

		if (memory->gone)
			break;
		/* A small block at the end of the heap may be cut short. Those after it go again.
		 */
		for (size_t i = 0; i < batch && i * size <= got; i++)
			statuses[done++] = status_at(
				vm, mx_cursor(bytes + i * size, MIN(size, got - i * size)));
	}
	return done;
}

/* Up to 22 all is in the blob. Later the PcDescs and scopes, and then the metadata, moved out. */
static void locate_debug_info(const MxVmStructs *structs, MxCursor header, MxBlob *blob)
{
	bool is_apart = mx_vm_has(structs, MX_VM_NMETHOD_IMMUTABLE_DATA);
	uint64_t base =
		is_apart ? mx_vm_get(structs, MX_VM_NMETHOD_IMMUTABLE_DATA, header) : blob->address;
	uint64_t pcs = mx_vm_get_address(structs, MX_VM_NMETHOD_PCS, header, base);
	uint64_t scopes = mx_vm_get_address(structs, MX_VM_NMETHOD_SCOPES, header, base);
	uint64_t metadata = mx_vm_get(structs, MX_VM_NMETHOD_METADATA, header);
	uint64_t movable = mx_vm_get(structs, MX_VM_BLOB_MUTABLE_DATA, header);

	if (!is_apart) {
		blob->pcs = (MxCodeSpan){ pcs, base + mx_vm_get(structs, MX_VM_NMETHOD_DEPENDENCIES,
								header) };
		blob->scopes = (MxCodeSpan){ scopes, pcs };
		blob->metadata = (MxCodeSpan){ base + metadata, scopes };
		return;
	}
	blob->pcs = (MxCodeSpan){ pcs, scopes };
	blob->scopes = (MxCodeSpan){ scopes, base + mx_vm_get(structs, MX_VM_NMETHOD_IMMUTABLE_SIZE,
							      header) };
	if (mx_vm_has(structs, MX_VM_BLOB_MUTABLE_DATA))
		blob->metadata = (MxCodeSpan){
			movable + mx_vm_get(structs, MX_VM_BLOB_RELOCATION_SIZE, header),
			movable + mx_vm_get(structs, MX_VM_BLOB_MUTABLE_SIZE, header)
		};
	else
		blob->metadata = (MxCodeSpan){ blob->code.end + metadata, blob->end };
}

static void read_method_part(const MxVmStructs *structs, MxCursor header, MxBlob *blob)
{
	blob->compile_id = mx_vm_get(structs, MX_VM_NMETHOD_ID, header);
	blob->tier = mx_vm_get(structs, MX_VM_NMETHOD_TIER, header) & 0xff;
	blob->is_osr =
		(int32_t)mx_vm_get(structs, MX_VM_NMETHOD_ENTRY_BCI, header) != NORMAL_ENTRY_BCI;
	blob->osr_entry = blob->is_osr ? mx_vm_get(structs, MX_VM_NMETHOD_OSR_ENTRY, header) : 0;
	blob->method = mx_vm_get(structs, MX_VM_NMETHOD_METHOD, header);
	blob->stubs = blob->address + mx_vm_get(structs, MX_VM_NMETHOD_STUBS, header);
	if (blob->is_wrapper)
		return;
	blob->deopt_handlers[0] =
		mx_vm_get_address(structs, MX_VM_NMETHOD_DEOPT, header, blob->address);
	blob->deopt_handlers[1] =
		mx_vm_get_address(structs, MX_VM_NMETHOD_DEOPT_MH, header, blob->address);
	blob->original_pc = mx_vm_get(structs, MX_VM_NMETHOD_ORIGINAL_PC, header);
	locate_debug_info(structs, header, blob);
}

static void read_name(const MxVmStructs *structs, MxBlob *blob)
{
	const char *constant = mx_vm_constant_string(structs, blob->name_address);

	if (constant && *constant)
		g_strlcpy(blob->name, constant, sizeof(blob->name));
	else
		mx_memory_string(structs->memory, blob->name_address, blob->name,
				 sizeof(blob->name));
}

MxBlob *mx_blob_read(MxVm *vm, uint64_t block)
{
	const MxVmStructs *structs = &vm->structs;
	MxBlob blob = { .address = block + mx_vm_where(structs, MX_VM_BLOCK_SIZE) };
	BlobHeader header;

	if (!read_header(vm, block, &header))
		return NULL;

	uint64_t size = mx_vm_get(structs, MX_VM_BLOB_SIZE, header.blob);
	int32_t words = (int32_t)mx_vm_get(structs, MX_VM_BLOB_FRAME_SIZE, header.blob);
	int32_t complete = (int32_t)mx_vm_get(structs, MX_VM_BLOB_FRAME_COMPLETE, header.blob);

	blob.end = blob.address + size;
	blob.code = (MxCodeSpan){
		mx_vm_get_address(structs, MX_VM_BLOB_CODE, header.blob, blob.address),
		mx_vm_get_address(structs, MX_VM_BLOB_CODE_END, header.blob, blob.address)
	};
	if (size > MAX_BLOB_BYTES || blob.code.start <= blob.address ||
	    blob.code.start > blob.code.end || blob.code.end > blob.end)
		return NULL;
	blob.frame_size = MAX(words, 0) * MX_WORD;
	blob.frame_complete = complete < 0 ? 0 : blob.code.start + complete;
	blob.name_address = mx_vm_get(structs, MX_VM_BLOB_NAME, header.blob);
	read_name(structs, &blob);
	blob.is_wrapper = !strcmp(blob.name, "native nmethod");
	blob.is_method = names_method(blob.name);
	if (blob.is_method)
		read_method_part(structs, header.blob, &blob);
	blob.checked_round = vm->target->round->number;
	blob.sites = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	return g_memdup2(&blob, sizeof(blob));
}

bool mx_blob_is_current(MxVm *vm, const MxBlob *blob)
{
	const MxVmStructs *structs = &vm->structs;
	BlobHeader header;

	if (!read_header(vm, mx_blob_block(vm, blob), &header))
		return structs->memory->gone;
	return mx_vm_get(structs, MX_VM_BLOB_NAME, header.blob) == blob->name_address &&
	       mx_vm_get(structs, MX_VM_BLOB_SIZE, header.blob) == blob->end - blob->address &&
	       (!blob->is_method ||
		(uint32_t)mx_vm_get(structs, MX_VM_NMETHOD_ID, header.blob) == blob->compile_id);
}

uint32_t mx_blob_code_id(MxVm *vm, MxBlob *blob)
{
	if (blob->code_id)
		return blob->code_id;

	const MxJavaMethod *method = blob->is_method ? mx_vm_method(vm, blob->method) : NULL;
	MxCodeRecord code = { .time = vm->target->round->time,
			      .type = MX_CODE_STUB,
			      .start = blob->code.start,
			      .size = blob->code.end - blob->code.start,
			      .name = blob->name };

	if (method) {
		code.type = blob->is_wrapper ? MX_CODE_WRAPPER : MX_CODE_COMPILED;
		code.name = "";
		code.method = mx_java_method_id(method);
		code.tier = blob->tier;
		code.compile_id = blob->compile_id;
		code.osr = blob->is_osr;
		code.duration = mx_vm_compile_duration(vm, blob);
		code.found = mx_compilations_found(vm, blob);
	}
	return blob->code_id = mx_jitmap_add_code(vm->target->jitmap, code);
}

void mx_blob_free(MxBlob *blob)
{
	g_array_unref(blob->sites);
	g_free(blob->debug_info);
	g_free(blob);
}
