#include "collect/walk/hotspot/structs.h"

#define MAX_NAMES 4
#define MAX_ENTRIES 8192
#define MAX_STRIDE 128

#define NEEDED 0
#define SINCE(version) (version)
#define OPTIONAL UINT_MAX

static const struct {
	unsigned need;
	const char *names[MAX_NAMES + 1];
} wanted[MX_VM_FIELDS] = {
#define FIELD(id, need, ...) { need, { __VA_ARGS__ } },
#include "collect/walk/hotspot/fields.def"
#undef FIELD
};

/* The exported variables that describe a table: where it is, its stride, and its columns. */
enum {
	TABLE,
	STRIDE,
	NAME
};
enum {
	TYPE_SIZE = NAME + 1,
	TYPE_IS_INTEGER,
	TYPE_IS_UNSIGNED
};
enum {
	FIELD_NAME = NAME + 1,
	FIELD_TYPE,
	FIELD_IS_STATIC,
	FIELD_OFFSET,
	FIELD_ADDRESS,
	TABLE_PARTS
};

static const char *const type_table[TABLE_PARTS + 1] = {
	"gHotSpotVMTypes",
	"gHotSpotVMTypeEntryArrayStride",
	"gHotSpotVMTypeEntryTypeNameOffset",
	"gHotSpotVMTypeEntrySizeOffset",
	"gHotSpotVMTypeEntryIsIntegerTypeOffset",
	"gHotSpotVMTypeEntryIsUnsignedOffset",
};

static const char *const field_table[TABLE_PARTS + 1] = {
	"gHotSpotVMStructs",
	"gHotSpotVMStructEntryArrayStride",
	"gHotSpotVMStructEntryTypeNameOffset",
	"gHotSpotVMStructEntryFieldNameOffset",
	"gHotSpotVMStructEntryTypeStringOffset",
	"gHotSpotVMStructEntryIsStaticOffset",
	"gHotSpotVMStructEntryOffsetOffset",
	"gHotSpotVMStructEntryAddressOffset",
};

typedef struct {
	const MxVmStructs *structs;
	uint64_t parts[TABLE_PARTS];
	uint8_t *bytes;
	size_t size;
} VmTable;

static void want_symbols(GHashTable *symbols, const char *const *names)
{
	for (; *names; names++)
		if (!strpbrk(*names, ": "))
			g_hash_table_insert(symbols, (char *)*names, NULL);
}

bool mx_vm_structs_init(MxVmStructs *structs, MxMemory *memory, const MxMappedObject *object,
			uint64_t bias)
{
	*structs = (MxVmStructs){
		memory, object, bias, g_hash_table_new(g_str_hash, g_str_equal), { { 0 } }
	};
	want_symbols(structs->symbols, type_table);
	want_symbols(structs->symbols, field_table);
	for (int id = 0; id < MX_VM_FIELDS; id++)
		want_symbols(structs->symbols, wanted[id].names);
	mx_object_find_variables(object, structs->symbols, bias);
	return g_hash_table_lookup(structs->symbols, field_table[TABLE]);
}

void mx_vm_structs_clear(MxVmStructs *structs)
{
	g_hash_table_unref(structs->symbols);
}

static uint64_t symbol_address(const MxVmStructs *structs, const char *name)
{
	return GPOINTER_TO_SIZE(g_hash_table_lookup(structs->symbols, name));
}

const char *mx_vm_constant_string(const MxVmStructs *structs, uint64_t address)
{
	MxCursor bytes;
	const char *text;

	return mx_image_bytes_at(structs->object->image, address - structs->bias, &bytes) &&
			       mx_cursor_string(&bytes, &text)
		       ? text
		       : NULL;
}

static uint64_t extract(MxCursor copy, MxVmField field)
{
	MxCursor before;
	uint64_t value = 0;
	unsigned unused_bits = 64 - 8 * field.width;

	if (!field.width || !mx_cursor_take(&copy, field.where, &before) ||
	    !mx_cursor_copy(&copy, &value, field.width))
		return 0;
	return field.is_signed ? (uint64_t)((int64_t)(value << unused_bits) >> unused_bits) : value;
}

static void read_table(VmTable *table, const MxVmStructs *structs, const char *const *names)
{
	*table = (VmTable){ .structs = structs };
	for (int part = 0; names[part]; part++)
		table->parts[part] =
			mx_memory_word(structs->memory, symbol_address(structs, names[part]));

	size_t most = table->parts[STRIDE] <= MAX_STRIDE ? MAX_ENTRIES * table->parts[STRIDE] : 0;

	table->bytes = g_malloc(most + 1);
	table->size = mx_memory_read_some(structs->memory, table->parts[TABLE], table->bytes, most);
}

static uint64_t cell(const VmTable *table, size_t row, int column, uint8_t width)
{
	return extract(
		mx_cursor(table->bytes, table->size),
		(MxVmField){ row * table->parts[STRIDE] + table->parts[column], width, false });
}

/* A row without a name ends its table. */
static const char *text_cell(const VmTable *table, size_t row, int column)
{
	return mx_vm_constant_string(table->structs, cell(table, row, column, MX_WORD));
}

static void add(GHashTable *found, char *name, MxVmField field)
{
	g_hash_table_insert(found, name, g_memdup2(&field, sizeof(field)));
}

static void add_types(GHashTable *found, const MxVmStructs *structs)
{
	VmTable table;
	const char *name;

	read_table(&table, structs, type_table);
	for (size_t row = 0; (name = text_cell(&table, row, NAME)); row++)
		add(found, g_strconcat("sizeof ", name, NULL),
		    (MxVmField){ cell(&table, row, TYPE_SIZE, MX_WORD), MX_WORD,
				 cell(&table, row, TYPE_IS_INTEGER, 4) &&
					 !cell(&table, row, TYPE_IS_UNSIGNED, 4) });
	g_free(table.bytes);
}

/* All that is not a small number counts as a pointer. */
static MxVmField field_of_type(GHashTable *found, const char *type, uint64_t where)
{
	g_autoptr(GString) key = g_string_new("sizeof ");

	g_string_append(key, type ?: "");
	g_string_replace(key, "const ", "", 0);
	g_string_replace(key, "volatile ", "", 0);
	g_string_replace(key, " signed char", " jbyte", 0);

	const MxVmField *size = g_hash_table_lookup(found, key->str);

	if (!size || !size->where || size->where > MX_WORD)
		return (MxVmField){ where, MX_WORD, false };
	return (MxVmField){ where, size->where, size->is_signed };
}

static void add_fields(GHashTable *found, const MxVmStructs *structs)
{
	VmTable table;
	const char *type;

	read_table(&table, structs, field_table);
	for (size_t row = 0; (type = text_cell(&table, row, NAME)); row++) {
		bool is_static = cell(&table, row, FIELD_IS_STATIC, 4);

		add(found, g_strconcat(type, "::", text_cell(&table, row, FIELD_NAME), NULL),
		    field_of_type(
			    found, text_cell(&table, row, FIELD_TYPE),
			    cell(&table, row, is_static ? FIELD_ADDRESS : FIELD_OFFSET, MX_WORD)));
	}
	g_free(table.bytes);
}

static MxVmField find_field(const MxVmStructs *structs, GHashTable *found, const char *const *names)
{
	for (; *names; names++) {
		const MxVmField *field = g_hash_table_lookup(found, *names);
		uint64_t variable = symbol_address(structs, *names);

		if (field)
			return *field;
		if (variable)
			return (MxVmField){ variable,
					    strstr(*names, "_offset") ? sizeof(int) : MX_WORD,
					    false };
	}
	return (MxVmField){ 0 };
}

const char *mx_vm_structs_load(MxVmStructs *structs)
{
	g_autoptr(GHashTable) found =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	const char *missing = NULL;

	add_types(found, structs);
	add_fields(found, structs);
	for (int id = 0; id < MX_VM_FIELDS; id++) {
		structs->fields[id] = find_field(structs, found, wanted[id].names);
		if (!missing && wanted[id].need == NEEDED && !mx_vm_has(structs, id))
			missing = wanted[id].names[0];
	}
	return missing;
}

char *mx_vm_structs_list_missing(const MxVmStructs *structs, unsigned version)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

	for (int id = 0; id < MX_VM_FIELDS; id++)
		if (wanted[id].need <= version && !mx_vm_has(structs, id))
			g_ptr_array_add(names, g_strjoinv(" or ", (char **)wanted[id].names));
	g_ptr_array_add(names, NULL);
	return names->len > 1 ? g_strjoinv(", nor ", (char **)names->pdata) : NULL;
}

uint64_t mx_vm_get(const MxVmStructs *structs, MxVmFieldId id, MxCursor copy)
{
	return extract(copy, structs->fields[id]);
}

uint64_t mx_vm_read(const MxVmStructs *structs, MxVmFieldId id, uint64_t address)
{
	MxVmField field = structs->fields[id];
	uint8_t bytes[MX_WORD];
	size_t size =
		mx_memory_read_some(structs->memory, address + field.where, bytes, field.width);

	field.where = 0;
	return extract(mx_cursor(bytes, size), field);
}

uint64_t mx_vm_get_address(const MxVmStructs *structs, MxVmFieldId id, MxCursor copy, uint64_t base)
{
	return mx_vm_get(structs, id, copy) + (structs->fields[id].width == MX_WORD ? 0 : base);
}
