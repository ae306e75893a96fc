#include "common/elf/pclntab.h"

/* Finds a Go program's moduledata, which says where its tables are, whatever has linked it. */
#define MX_GO_1_18 0xfffffff0
#define MX_GO_1_20 0xfffffff1

/* The runtime's pcHeader. */
typedef struct {
	uint32_t magic;
	uint8_t padding[2], instruction_bytes, pointer_bytes;
	uint64_t function_count, file_count, unused;
	uint64_t names, units, files, runs, functions; /* offsets from its start */
} GoHeader;

typedef struct {
	GoHeader header;
	MxCursor table; /* from the header on */
	uint64_t text;
	uint64_t function_data; /* go:func.* */
} GoModule;

/* Positions in moduledata, in words. */
enum {
	HEADER = 0,
	NAMES = 1,
	FUNCTIONS = 13,
	BUCKETS = 19,
	TEXT = 22,
	FUNCTION_DATA_1_18 = 38,
	FUNCTION_DATA_1_20 = 40,
	WORDS = 48,
};

#define MAX_HEADER_BYTES 256

#define FLAG_TOP_FRAME 1
#define FLAG_SP_WRITE 2
#define PCDATA_INLINE_INDEX 2
#define FUNCDATA_INLINE_TREE 3
#define NO_FUNCDATA UINT32_MAX

/* The runtime's functab, the two parts of its _func, and its inlinedCall before and from 1.20. */
typedef struct {
	uint32_t entry, record;
} Slot;

typedef struct {
	uint32_t entry, name, arguments, defer_return, depths, files, lines, pcdata_count, unit;
} RecordHead;

typedef struct {
	uint8_t id, flags, padding, funcdata_count;
} RecordTail;

typedef struct {
	uint32_t parent_and_id, file, line, name, site;
} OldCall;

typedef struct {
	uint32_t id, name, site, start_line;
} InlinedCall;

/* In position-independent code, a linker may leave a pointer's value to its relocation alone. */
static void relocate(const MxImage *image, uint64_t address, uint64_t *words, size_t count)
{
	GElf_Shdr header;
	Elf64_Rela each;
	MxCursor bytes;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA ||
		    !mx_image_bytes_in_file(image, header.sh_offset, header.sh_size, &bytes))
			continue;
		while (mx_cursor_copy(&bytes, &each, sizeof(each))) {
			uint64_t index = (each.r_offset - address) / sizeof(*words);

			if (ELF64_R_TYPE(each.r_info) == R_X86_64_RELATIVE && index < count)
				words[index] = each.r_addend;
		}
	}
}

/* Fields come and go under one magic number, but from Go 1.26 the data lies within the table. */
static uint64_t function_data(const uint64_t *words, uint32_t magic)
{
	if (magic == MX_GO_1_18)
		return words[FUNCTION_DATA_1_18];
	for (size_t i = FUNCTION_DATA_1_20; i < WORDS; i++)
		if (words[FUNCTIONS] < words[i] && words[i] < words[BUCKETS])
			return words[i];
	return words[FUNCTION_DATA_1_20];
}

static bool is_module(const MxImage *image, const uint64_t *words, GoModule *module)
{
	GoHeader *header = &module->header;
	uint64_t names = words[NAMES] - words[HEADER];

	if (names < sizeof(*header) || names > MAX_HEADER_BYTES ||
	    !mx_image_bytes_at(image, words[HEADER], &module->table))
		return false;

	MxCursor bytes = module->table;

	if (!mx_cursor_copy(&bytes, header, sizeof(*header)) ||
	    (header->magic != MX_GO_1_18 && header->magic != MX_GO_1_20) ||
	    header->pointer_bytes != sizeof(*words) || header->names != names)
		return false;
	module->text = words[TEXT];
	module->function_data = function_data(words, header->magic);
	return true;
}

static bool go_module_find(const MxImage *image, GoModule *module)
{
	GElf_Shdr header;
	MxCursor bytes;

	if (!(mx_image_section(image, ".go.module", &header) ||
	      mx_image_section(image, ".noptrdata", &header)) ||
	    !mx_image_bytes_in_file(image, header.sh_offset, header.sh_size, &bytes))
		return false;

	size_t count = header.sh_size / sizeof(uint64_t);
	g_autofree uint64_t *words = g_new0(uint64_t, count + WORDS);

	mx_cursor_copy(&bytes, words, count * sizeof(*words));
	relocate(image, header.sh_addr, words, count);
	for (size_t i = 0; i < count; i++)
		if (is_module(image, words + i, module))
			return true;
	return false;
}

static MxCursor after(MxCursor bytes, uint64_t offset)
{
	bytes.at += MIN(offset, mx_cursor_left(&bytes));
	return bytes;
}

static bool element(MxCursor array, uint64_t index, void *out, size_t size)
{
	array = after(array, index * size);
	return mx_cursor_copy(&array, out, size);
}

static const char *string_at(MxCursor strings, uint32_t offset)
{
	const char *text;

	strings = after(strings, offset);
	return mx_cursor_string(&strings, &text) ? text : "";
}

MxGoTable mx_go_table_find(const MxImage *image)
{
	GoModule module;

	if (!go_module_find(image, &module))
		return (MxGoTable){ 0 };

	MxCursor functions = after(module.table, module.header.functions);

	return (MxGoTable){
		.image = image,
		.has_start_lines = module.header.magic == MX_GO_1_20,
		.count = MIN(module.header.function_count,
			     mx_cursor_left(&functions) / sizeof(Slot)),
		.text = module.text,
		.data = module.function_data,
		.names = after(module.table, module.header.names),
		.units = after(module.table, module.header.units),
		.files = after(module.table, module.header.files),
		.runs = after(module.table, module.header.runs),
		.functions = functions,
	};
}

/* Two arrays of 32-bit numbers follow a function's record. */
static void find_calls(MxCursor arrays, uint32_t pcdata_count, uint8_t funcdata_count,
		       MxGoFunction *function)
{
	if (pcdata_count <= PCDATA_INLINE_INDEX || funcdata_count <= FUNCDATA_INLINE_TREE ||
	    !element(arrays, (uint64_t)pcdata_count + FUNCDATA_INLINE_TREE, &function->calls,
		     sizeof(uint32_t)) ||
	    function->calls == NO_FUNCDATA)
		return;
	element(arrays, PCDATA_INLINE_INDEX, &function->runs[MX_GO_CALL], sizeof(uint32_t));
}

bool mx_go_function(const MxGoTable *table, uint32_t index, MxGoFunction *function)
{
	uint32_t start_line = 0;
	RecordHead head;
	RecordTail tail;
	Slot slot;

	if (index >= table->count || !element(table->functions, index, &slot, sizeof(slot)))
		return false;

	MxCursor record = after(table->functions, slot.record);

	/* C functions that Go's own linker has put in the table have no depths. */
	if (!mx_cursor_copy(&record, &head, sizeof(head)) || !head.depths ||
	    (table->has_start_lines && !mx_cursor_copy(&record, &start_line, sizeof(start_line))) ||
	    !mx_cursor_copy(&record, &tail, sizeof(tail)))
		return false;
	*function = (MxGoFunction){
		.name = string_at(table->names, head.name),
		.entry = table->text + slot.entry,
		.unit = head.unit,
		.start_line = start_line,
		.is_root = tail.flags & FLAG_TOP_FRAME,
		.switches_stack = tail.flags & FLAG_SP_WRITE,
		.runs = { [MX_GO_DEPTH] = head.depths,
			  [MX_GO_FILE] = head.files,
			  [MX_GO_LINE] = head.lines },
	};
	find_calls(record, head.pcdata_count, tail.funcdata_count, function);
	return *function->name;
}

bool mx_go_function_at(const MxGoTable *table, uint64_t address, MxGoFunction *function)
{
	uint32_t low = 0, high = table->count;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;
		Slot slot;

		if (element(table->functions, middle, &slot, sizeof(slot)) &&
		    table->text + slot.entry <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low && mx_go_function(table, low - 1, function) &&
	       address - function->entry < mx_go_function_size(table, function);
}

uint64_t mx_go_function_size(const MxGoTable *table, const MxGoFunction *function)
{
	MxGoRun run = mx_go_runs(table, function, MX_GO_DEPTH);

	while (mx_go_run_next(&run))
		continue;
	return run.end - function->entry;
}

MxGoRun mx_go_runs(const MxGoTable *table, const MxGoFunction *function, MxGoValue which)
{
	return (MxGoRun){ function->entry, function->entry, -1,
			  after(table->runs, function->runs[which] ?: UINT64_MAX) };
}

/* A run is its change of value, in zigzag, and its length. No change ends all but the first. */
bool mx_go_run_next(MxGoRun *run)
{
	uint64_t change, length;

	if (!mx_cursor_varint(&run->rest, &change) || (!change && run->start != run->end) ||
	    !mx_cursor_varint(&run->rest, &length) || length > UINT32_MAX || (!change && !length))
		return false;
	run->value = (int32_t)((uint64_t)run->value + (change >> 1 ^ -(change & 1)));
	run->start = run->end;
	run->end += length;
	return true;
}

int32_t mx_go_value(const MxGoTable *table, const MxGoFunction *function, MxGoValue which,
		    uint64_t address)
{
	for (MxGoRun run = mx_go_runs(table, function, which); mx_go_run_next(&run);)
		if (run.start <= address && address < run.end)
			return run.value;
	return -1;
}

const char *mx_go_file(const MxGoTable *table, const MxGoFunction *function, int32_t number)
{
	uint32_t offset;

	return number >= 0 && element(table->units, (uint64_t)function->unit + number, &offset,
				      sizeof(offset))
		       ? string_at(table->files, offset)
		       : "";
}

static bool read_call(const MxGoTable *table, MxCursor calls, int32_t number, InlinedCall *call)
{
	OldCall old;

	if (table->has_start_lines)
		return element(calls, number, call, sizeof(*call));
	if (!element(calls, number, &old, sizeof(old)))
		return false;
	*call = (InlinedCall){ .name = old.name, .site = old.site };
	return true;
}

bool mx_go_call_at(const MxGoTable *table, const MxGoFunction *function, uint64_t address,
		   MxGoCall *call)
{
	int32_t number = mx_go_value(table, function, MX_GO_CALL, address);
	MxCursor calls;
	InlinedCall found;

	if (number < 0 || !mx_image_bytes_at(table->image, table->data + function->calls, &calls) ||
	    !read_call(table, calls, number, &found))
		return false;
	*call = (MxGoCall){ string_at(table->names, found.name), found.start_line,
			    function->entry + found.site };
	return *call->name;
}
