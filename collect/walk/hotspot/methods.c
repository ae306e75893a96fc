#include "collect/walk/hotspot/methods.h"

#include "collect/memory/reads.h"
#include "collect/walk/hotspot/freeing.h"
#include "collect/walk/hotspot/smap.h"
#include "collect/walk/hotspot/vm.h"

#define HAS_LINE_TABLE 1
#define LONG_LINE_ENTRY 0xff
#define MAX_CONST_BYTES 128
#define MAX_POOL_BYTES 256
#define SYMBOL_BYTES 128
#define MAX_LINE_TABLE_BYTES (256 << 10)
#define FEW_METHODS 8192
#define TAG_UTF8 1
#define CONSTANTS_AT_ONCE 64
/* A source map that has no room in one constant goes on in the next. */
#define FULL_CONSTANT_BYTES 65000
#define MAX_SMAP_BYTES (1 << 20)

enum {
	HOLDER,
	NAME,
	SIGNATURE,
	FILE_NAME,
	SYMBOLS
};

typedef struct {
	uint16_t bci, line;
} Line;

struct MxJavaMethod {
	uint32_t id;
	uint32_t code_size;
	uint64_t code;
	GArray *lines;
	uint64_t checked_round;
	int64_t ran_at, asked_at;
	int64_t valid_from; /* an earlier sample may be of another method that was in its place */
	char *names[SYMBOLS];
	/* An unloaded class's memory goes to the next one, often pointer for pointer. */
	MxReads reads;
};

static void free_method(MxJavaMethod *method)
{
	for (int i = 0; i < SYMBOLS; i++)
		g_free(method->names[i]);
	g_array_unref(method->lines);
	mx_reads_clear(&method->reads);
	g_free(method);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxJavaMethod, free_method)

GHashTable *mx_vm_methods_new(void)
{
	return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)free_method);
}

/* The next page may not be mapped, which would end the whole read. */
static struct iovec start_of_symbol(const MxVmStructs *structs, uint64_t symbol)
{
	size_t rest = MX_MIN_PAGE_BYTES - symbol % MX_MIN_PAGE_BYTES;

	return mx_memory_range(
		symbol, MIN(MAX(rest, mx_vm_where(structs, MX_VM_SYMBOL_BODY)), SYMBOL_BYTES));
}

/* The text of the Symbol at @symbol, whose @start has been read. */
static char *symbol_text(const MxVmStructs *structs, uint64_t symbol, MxCursor start)
{
	uint64_t skipped = mx_vm_where(structs, MX_VM_SYMBOL_BODY);
	uint16_t length = mx_vm_get(structs, MX_VM_SYMBOL_LENGTH, start);
	g_autofree char *text = g_malloc0(length + 1);
	MxCursor header;

	if (!length || !mx_cursor_take(&start, skipped, &header) ||
	    !(mx_cursor_copy(&start, text, length) ||
	      mx_memory_read(structs->memory, symbol + skipped, text, length)))
		return NULL;
	/* Modified UTF-8 has no NULs. */
	return strlen(text) == length ? g_steal_pointer(&text) : NULL;
}

/* Reads the Symbols that the words at the @count @slots point to, in two system calls. */
static void read_symbols(const MxVmStructs *structs, const uint64_t *slots, size_t count,
			 char **texts, MxReads *reads)
{
	MxMemory *memory = structs->memory;
	struct iovec ranges[SYMBOLS];
	uint64_t symbols[SYMBOLS];
	uint8_t bytes[SYMBOLS * SYMBOL_BYTES];

	for (size_t i = 0; i < count; i++)
		ranges[i] = mx_memory_range(slots[i], MX_WORD);
	count = memory->gather(memory, ranges, count, symbols) / MX_WORD;
	for (size_t i = 0; i < count; i++)
		ranges[i] = start_of_symbol(structs, symbols[i]);

	MxCursor rest = mx_cursor(bytes, count ? memory->gather(memory, ranges, count, bytes) : 0);
	MxCursor start;

	for (size_t i = 0; i < count && mx_cursor_take(&rest, ranges[i].iov_len, &start); i++) {
		texts[i] = symbol_text(structs, symbols[i], start);
		if (!texts[i] || i > NAME)
			continue;

		uint16_t length = strlen(texts[i]);

		mx_reads_add(reads, slots[i], &symbols[i], MX_WORD);
		mx_reads_add(reads, symbols[i] + mx_vm_where(structs, MX_VM_SYMBOL_LENGTH), &length,
			     sizeof(length));
		mx_reads_add(reads, symbols[i] + mx_vm_where(structs, MX_VM_SYMBOL_BODY), texts[i],
			     length);
	}
}

static int32_t read_signed(const MxVm *vm, MxCursor *cursor)
{
	uint32_t value;

	return mx_vm_unsigned5(vm, cursor, &value) ? (int32_t)((value >> 1) ^ -(value & 1)) : 0;
}

static void read_lines(MxVm *vm, MxJavaMethod *method, uint64_t end)
{
	uint64_t start = method->code + method->code_size;
	size_t size = MIN(end - start, MAX_LINE_TABLE_BYTES);
	g_autofree uint8_t *bytes = g_malloc(size + 1);
	MxCursor table =
		mx_cursor(bytes, mx_memory_read_some(vm->structs.memory, start, bytes, size));
	Line entry = { 0, 0 };
	uint8_t steps;

	while (mx_cursor_copy(&table, &steps, 1) && steps) {
		entry.bci +=
			steps == LONG_LINE_ENTRY ? (uint16_t)read_signed(vm, &table) : steps >> 3;
		entry.line +=
			steps == LONG_LINE_ENTRY ? (uint16_t)read_signed(vm, &table) : steps & 7;
		g_array_append_val(method->lines, entry);
	}
}

/* The Symbols (uint64_t) of the texts in the constant pool at @pool. */
static GArray *list_texts(const MxVmStructs *structs, uint64_t pool)
{
	GArray *symbols = g_array_new(FALSE, FALSE, MX_WORD);
	uint64_t array = mx_vm_read(structs, MX_VM_POOL_TAGS, pool);
	size_t count = array ? (uint16_t)mx_memory_word(structs->memory, array) : 0;
	g_autofree uint8_t *tags = g_malloc(count + 1);
	g_autofree uint64_t *entries = g_new(uint64_t, count + 1);

	if (!mx_memory_read(structs->memory, array + sizeof(int32_t), tags, count) ||
	    !mx_memory_read(structs->memory, pool + mx_vm_where(structs, MX_VM_POOL_SIZE), entries,
			    count * MX_WORD))
		return symbols;
	for (size_t i = 0; i < count; i++)
		if (tags[i] == TAG_UTF8)
			g_array_append_val(symbols, entries[i]);
	return symbols;
}

/* The index of the one of @symbols that starts a source map, or their number. It comes late. */
static guint find_smap(const MxVmStructs *structs, const GArray *symbols)
{
	char starts[CONSTANTS_AT_ONCE][sizeof(MX_SMAP_START) - 1];
	struct iovec ranges[CONSTANTS_AT_ONCE];

	for (guint end = symbols->len, count; (count = MIN(end, CONSTANTS_AT_ONCE)); end -= count) {
		for (guint i = 0; i < count; i++)
			ranges[i] = mx_memory_range(g_array_index(symbols, uint64_t, end - 1 - i) +
							    mx_vm_where(structs, MX_VM_SYMBOL_BODY),
						    sizeof(*starts));

		size_t got = structs->memory->gather(structs->memory, ranges, count, starts);

		for (guint i = 0; i < got / sizeof(*starts); i++)
			if (!memcmp(starts[i], MX_SMAP_START, sizeof(*starts)))
				return end - 1 - i;
	}
	return symbols->len;
}

/* Without a debugger the JVM drops the class's attribute, but Kotlin repeats it in an annotation.
 */
static GArray *read_smap(const MxVmStructs *structs, uint64_t pool)
{
	g_autoptr(GArray) symbols = list_texts(structs, pool);
	g_autoptr(GString) text = g_string_new(NULL);
	uint8_t bytes[SYMBOL_BYTES];

	for (guint i = find_smap(structs, symbols); i < symbols->len && text->len < MAX_SMAP_BYTES;
	     i++) {
		uint64_t symbol = g_array_index(symbols, uint64_t, i);
		size_t size = mx_memory_read_some(structs->memory, symbol, bytes, sizeof(bytes));
		g_autofree char *part = symbol_text(structs, symbol, mx_cursor(bytes, size));

		g_string_append(text, part ?: "");
		if (!part || strlen(part) < FULL_CONSTANT_BYTES)
			break;
	}
	return mx_smap_parse(mx_cursor(text->str, text->len));
}

/* Code that the map has no line for goes with the code before it. */
static void map_kotlin_lines(const MxVmStructs *structs, MxJavaMethod *method, uint64_t pool)
{
	g_autoptr(GArray) ranges = read_smap(structs, pool);
	Line *lines = (Line *)method->lines->data;
	guint kept = 0;

	if (!ranges->len)
		return;
	for (guint i = 0; i < method->lines->len; i++) {
		lines[kept] = (Line){ lines[i].bci, mx_smap_own_line(ranges, lines[i].line) };
		kept += lines[kept].line != 0;
	}
	g_array_set_size(method->lines, kept);
}

static bool read_names(MxVm *vm, MxJavaMethod *method, MxCursor header)
{
	const MxVmStructs *structs = &vm->structs;
	uint64_t pool = mx_vm_get(structs, MX_VM_CONST_POOL, header);
	uint64_t entries = pool + mx_vm_where(structs, MX_VM_POOL_SIZE);
	uint8_t bytes[MAX_POOL_BYTES];
	MxCursor start = mx_cursor(bytes, mx_memory_read_some(structs->memory, pool, bytes,
							      MIN(entries - pool, sizeof(bytes))));
	uint64_t klass = mx_vm_get(structs, MX_VM_POOL_HOLDER, start);
	uint64_t source = mx_vm_get(structs, MX_VM_POOL_SOURCE, start)
				  ?: mx_vm_read(structs, MX_VM_KLASS_SOURCE, klass);
	const uint64_t slots[SYMBOLS] = {
		[HOLDER] = klass + mx_vm_where(structs, MX_VM_KLASS_NAME),
		[NAME] = entries + MX_WORD * mx_vm_get(structs, MX_VM_CONST_NAME, header),
		[SIGNATURE] = entries + MX_WORD * mx_vm_get(structs, MX_VM_CONST_SIGNATURE, header),
		[FILE_NAME] = entries + MX_WORD * source,
	};
	char **names = method->names;

	mx_reads_add(&method->reads, pool + mx_vm_where(structs, MX_VM_POOL_HOLDER), &klass,
		     MX_WORD);
	read_symbols(structs, slots, source ? SYMBOLS : FILE_NAME, names, &method->reads);
	/* A word that only looked like a Method won't lead to a signature. */
	return names[HOLDER] && names[NAME] && names[SIGNATURE] && *names[SIGNATURE] == '(';
}

static MxJavaMethod *read_method(MxVm *vm, uint64_t address)
{
	const MxVmStructs *structs = &vm->structs;
	g_autoptr(MxJavaMethod) method = g_new0(MxJavaMethod, 1);
	uint8_t bytes[MAX_CONST_BYTES];
	MxCursor header =
		mx_cursor(bytes, MIN(mx_vm_where(structs, MX_VM_CONST_SIZE), sizeof(bytes)));

	method->lines = g_array_new(FALSE, FALSE, sizeof(Line));

	uint64_t slot = address + mx_vm_where(structs, MX_VM_METHOD_CONST);
	uint64_t constant = mx_memory_word(structs->memory, slot);

	mx_reads_add(&method->reads, slot, &constant, MX_WORD);
	if (!mx_memory_read(structs->memory, constant, bytes, mx_cursor_left(&header)) ||
	    !read_names(vm, method, header))
		return NULL;
	mx_reads_add(&method->reads, constant, bytes, mx_cursor_left(&header));
	method->code = constant + mx_cursor_left(&header);
	method->code_size = mx_vm_get(structs, MX_VM_CONST_CODE_SIZE, header);
	if (mx_vm_get(structs, MX_VM_CONST_FLAGS, header) & HAS_LINE_TABLE)
		read_lines(vm, method,
			   constant + MX_WORD * mx_vm_get(structs, MX_VM_CONST_WORDS, header));
	if (method->lines->len && g_str_has_suffix(method->names[FILE_NAME] ?: "", ".kt"))
		map_kotlin_lines(structs, method, mx_vm_get(structs, MX_VM_CONST_POOL, header));
	return g_steal_pointer(&method);
}

static bool still_holds(MxMemory *memory, const MxReads *reads)
{
	return mx_reads_still_hold(reads, memory) || memory->gone;
}

static bool is_trusted(const MxVm *vm, const MxJavaMethod *method)
{
	return method->checked_round == vm->target->round->number ||
	       method->ran_at > vm->last_operation;
}

static MxJavaMethod *enter(MxVm *vm, MxJavaMethod *method)
{
	MxJitMap *jitmap = vm->target->jitmap;

	if (method && !mx_jitmap_knows_method(jitmap, method->id))
		method->id = mx_jitmap_method(
			jitmap,
			(MxMethodRecord){ 0, MX_RUNTIME_HOTSPOT, method->names[HOLDER],
					  method->names[NAME], method->names[SIGNATURE],
					  method->names[FILE_NAME] ?: "", method->code_size });
	return method;
}

MxJavaMethod *mx_vm_method(MxVm *vm, uint64_t address)
{
	MxJavaMethod *method = g_hash_table_lookup(vm->methods, GSIZE_TO_POINTER(address));
	bool is_in_doubt =
		!method || (!is_trusted(vm, method) && method->ran_at <= mx_freeing_of_methods(vm));

	if (!method || (is_in_doubt && !still_holds(vm->structs.memory, &method->reads))) {
		method = address % MX_WORD ? NULL : read_method(vm, address);
		if (!method)
			return NULL;
		g_hash_table_insert(vm->methods, GSIZE_TO_POINTER(address), method);
		mx_freeing_update(vm);
		method->valid_from = vm->freeing.classes_at;
	} else if (is_in_doubt && method->valid_from < vm->freeing.classes_at) {
		/* The same class may have been loaded there again, after another. */
		method->valid_from = vm->structs.memory->gone ? INT64_MAX : vm->freeing.classes_at;
	}
	method->checked_round = vm->target->round->number;
	method->asked_at = vm->target->round->time;
	return enter(vm, method);
}

static const MxJavaMethod *try_method(MxVm *vm, uint64_t address)
{
	const MxJavaMethod *method = g_hash_table_lookup(vm->methods, GSIZE_TO_POINTER(address));

	if (method &&
	    (mx_vm_has_kept(vm, method->ran_at) ||
	     (is_trusted(vm, method) && method->valid_from <= vm->target->round->time)) &&
	    mx_jitmap_knows_method(vm->target->jitmap, method->id))
		return method;
	mx_target_gives_up(vm->target);
	return NULL;
}

const MxJavaMethod *mx_vm_running_method(MxVm *vm, uint64_t address)
{
	if (vm->target->is_read_only)
		return try_method(vm, address);

	MxJavaMethod *method = g_hash_table_lookup(vm->methods, GSIZE_TO_POINTER(address));
	int64_t time = vm->target->round->time;

	if (!method || !mx_vm_has_kept(vm, method->ran_at)) {
		MxJavaMethod *present = mx_vm_method(vm, address);

		/* If nothing has taken its place, the sample was of the one that has just gone. */
		if (!present)
			return time < vm->first_new_operation ? enter(vm, method) : NULL;
		if (time < present->valid_from)
			return NULL;
		method = present;
	}
	method->asked_at = method->ran_at = time;
	return enter(vm, method);
}

static gboolean is_idle(G_GNUC_UNUSED void *address, void *method, void *vm)
{
	return ((MxJavaMethod *)method)->asked_at < ((MxVm *)vm)->swept_at;
}

void mx_vm_sweep_methods(MxVm *vm)
{
	if (g_hash_table_size(vm->methods) > FEW_METHODS)
		g_hash_table_foreach_remove(vm->methods, is_idle, vm);
}

uint32_t mx_java_method_id(const MxJavaMethod *method)
{
	return method->id;
}

int32_t mx_java_method_bci(const MxJavaMethod *method, uint64_t address)
{
	return address - method->code < method->code_size ? (int32_t)(address - method->code) : -1;
}

uint32_t mx_java_method_line(const MxJavaMethod *method, int32_t bci)
{
	const Line *lines = (const Line *)method->lines->data;
	Line best = { 0, 0 };

	/* The table is in no particular order. */
	for (guint i = 0; i < method->lines->len; i++)
		if (lines[i].bci <= MAX(bci, 0) && (!best.line || lines[i].bci > best.bci))
			best = lines[i];
	return best.line;
}

uint32_t mx_vm_scope(MxVm *vm, uint32_t parent, const MxJavaMethod *method, int32_t bci)
{
	uint32_t line = mx_java_method_line(method, bci);

	if (!vm->target->is_read_only)
		return mx_jitmap_scope(vm->target->jitmap, parent, method->id, bci, line);

	uint32_t id = mx_jitmap_known_scope(vm->target->jitmap, parent, method->id, bci, line);

	vm->target->gave_up |= !id;
	return id;
}
