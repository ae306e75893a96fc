/* Where a JVM keeps things, by its own account. */
#pragma once

#include "collect/walk/target/object.h"

typedef enum {
#define FIELD(id, ...) MX_VM_##id,
#include "collect/walk/hotspot/fields.def"
#undef FIELD
	MX_VM_FIELDS,
} MxVmFieldId;

typedef struct {
	uint64_t where; /* an offset, a static's address, or a type's size */
	uint8_t width;  /* 0 if this JVM has no such thing */
	bool is_signed;
} MxVmField;

typedef struct {
	MxMemory *memory;
	const MxMappedObject *object; /* libjvm */
	uint64_t bias;
	GHashTable *symbols; /* names to addresses in the process */
	MxVmField fields[MX_VM_FIELDS];
} MxVmStructs;

/** False if @object exports no tables. Either way, clear @structs afterwards. */
bool mx_vm_structs_init(MxVmStructs *structs, MxMemory *memory, const MxMappedObject *object,
			uint64_t bias);
void mx_vm_structs_clear(MxVmStructs *structs);

/** Reads the tables, which are whole once libjvm is initialised. Returns what is missing, or NULL.
 */
const char *mx_vm_structs_load(MxVmStructs *structs);

/** Names what a JVM of that @version should have and lacks; NULL if nothing. Free with g_free(). */
char *mx_vm_structs_list_missing(const MxVmStructs *structs, unsigned version);

/** A string that is a constant of libjvm, or NULL. */
const char *mx_vm_constant_string(const MxVmStructs *structs, uint64_t address);

static inline bool mx_vm_has(const MxVmStructs *structs, MxVmFieldId id)
{
	return structs->fields[id].width;
}

static inline uint64_t mx_vm_where(const MxVmStructs *structs, MxVmFieldId id)
{
	return structs->fields[id].where;
}

/** A field of the struct that @copy covers; 0 if it has none. */
uint64_t mx_vm_get(const MxVmStructs *structs, MxVmFieldId id, MxCursor copy);

/** A field of the struct at @address in the process, or with 0 a static; 0 if there is none. */
uint64_t mx_vm_read(const MxVmStructs *structs, MxVmFieldId id, uint64_t address);

/** A field that is a pointer in some versions, and in others an offset from @base. */
uint64_t mx_vm_get_address(const MxVmStructs *structs, MxVmFieldId id, MxCursor copy,
			   uint64_t base);
