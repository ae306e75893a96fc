#include "collect/walk/cpython/code.h"

#include "collect/walk/cpython/lines.h"
#include "collect/walk/cpython/objects.h"
#include "collect/walk/cpython/qualify.h"

#define MAX_CODES (1 << 17)
#define MAX_COPIES (1 << 16)
/*
 * After this many reads have found it unchanged, code is compared only later. Code that runs for
 * fewer may well be gone by then, and another in its place.
 */
#define PROBATION 32
/* The code of a module is freed as soon as it has run. */
#define MODULE_PROBATION 200
/* Each time that its address is reused, it takes this many times more. */
#define DISTRUST 8
#define MAX_PROBATION (1 << 20)

enum {
	NAME,
	FILE_NAME,
	LINES,
	PARTS
};

/* The fields that last as long as the object. */
typedef struct {
	uint64_t type;
	uint64_t size;   /* of its bytecode, if that follows it */
	uint64_t serial; /* no other code has it, unless it is 0 */
	uint64_t first_line;
	uint64_t parts[PARTS];
} CodeHeader;

struct MxPyCode {
	uint64_t address;
	CodeHeader header;
	MxPyData data[PARTS];
	uint8_t *contents[PARTS];
	char *name, *file;

	uint64_t globals; /* that it last ran with */
	unsigned agreements, probation;
	uint64_t checked; /* the pass that last found it in place */

	GArray *copies; /* the address of each thread's bytecode, as far as known; or NULL */
	GArray *lines;  /* NULL until it is in the jitmap */
	uint32_t method;
};

static void clear_code(void *data)
{
	MxPyCode *code = data;

	for (int i = 0; i < PARTS; i++)
		g_free(code->contents[i]);
	g_free(code->name);
	g_free(code->file);
	g_clear_pointer(&code->copies, g_array_unref);
	g_clear_pointer(&code->lines, g_array_unref);
}

void mx_py_code_unref(MxPyCode *code)
{
	g_atomic_rc_box_release_full(code, clear_code);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxPyCode, mx_py_code_unref)

static bool read_header(MxPython *python, uint64_t address, CodeHeader *header)
{
	const uint8_t *bytes =
		mx_copies_get(python->copies, address, mx_py_at(python, MX_PY_CODE_SIZE));

	if (!bytes)
		return false;
	*header = (CodeHeader){
		.type = mx_py_word(python, bytes + MX_PY_OBJECT_TYPE, MX_PY_HEAD),
		.size = 2 * mx_py_word(python, bytes + MX_PY_OBJECT_LENGTH, MX_PY_HEAD),
		.serial = mx_py_at(python, MX_PY_CODE_SERIAL)
				  ? (uint32_t)mx_py_int(python, bytes, MX_PY_CODE_SERIAL)
				  : 0,
		.first_line = (uint32_t)mx_py_int(python, bytes, MX_PY_CODE_FIRST_LINE),
		.parts = { [NAME] = mx_py_word(python, bytes, MX_PY_CODE_NAME),
			   [FILE_NAME] = mx_py_word(python, bytes, MX_PY_CODE_FILE),
			   [LINES] = mx_py_word(python, bytes, MX_PY_CODE_LINES) },
	};
	return true;
}

static bool read_parts(MxPython *python, MxPyCode *code)
{
	const uint64_t *parts = code->header.parts;

	for (int i = 0; i < PARTS; i++)
		mx_py_want_data(python, parts[i]);
	if (!mx_py_string_data(python, parts[NAME], &code->data[NAME]) ||
	    !mx_py_string_data(python, parts[FILE_NAME], &code->data[FILE_NAME]) ||
	    !mx_py_bytes_data(python, parts[LINES], &code->data[LINES]))
		return false;
	for (int i = 0; i < PARTS; i++)
		mx_copies_want(python->copies, code->data[i].address, code->data[i].size);
	for (int i = 0; i < PARTS; i++) {
		const MxPyData *data = &code->data[i];

		code->contents[i] = g_memdup2(
			mx_copies_get(python->copies, data->address, data->size), data->size);
		if (!code->contents[i])
			return false;
	}
	code->name = mx_py_string(python, parts[NAME]);
	code->file = mx_py_string(python, parts[FILE_NAME]);
	return code->name && code->file;
}

static bool is_code_type(MxPython *python, uint64_t type)
{
	/* Not by its symbol: a program that embeds Python may have moved the type to itself. */
	if (!python->code_type && mx_py_type_is(python, type, "code"))
		python->code_type = type;
	return type && type == python->code_type;
}

static MxPyCode *read_code(MxPython *python, const MxPyThread *thread, size_t index)
{
	g_autoptr(MxPyCode) code = g_atomic_rc_box_new0(MxPyCode);

	code->address = mx_py_frame(thread, index)->code_address;
	if (!read_header(python, code->address, &code->header) ||
	    !is_code_type(python, code->header.type) || !read_parts(python, code))
		return NULL;
	if (mx_py_at(python, MX_PY_FUNCTION_NAME))
		mx_py_qualify(python, thread, index, code->header.parts[NAME], &code->name);
	code->checked = python->pass;
	return g_steal_pointer(&code);
}

static bool is_settled(const MxPyCode *code)
{
	return code->agreements >= code->probation;
}

/* How many of its parts tell @code from a successor that has the same header. */
static int telling_parts(const MxPyCode *code)
{
	return code->header.serial ? 0 : is_settled(code) ? LINES : PARTS;
}

static void want_code(MxPython *python, uint64_t address, const MxPyCode *code)
{
	mx_copies_want(python->copies, address, mx_py_at(python, MX_PY_CODE_SIZE));
	for (int i = 0; code && i < telling_parts(code); i++)
		mx_copies_want(python->copies, code->data[i].address, code->data[i].size);
}

static bool is_in_place(MxPython *python, MxPyCode *code)
{
	CodeHeader header;

	if (code->checked == python->pass)
		return true;
	if (!read_header(python, code->address, &header) ||
	    memcmp(&header, &code->header, sizeof(header)) != 0)
		return false;
	for (int i = 0; i < telling_parts(code); i++) {
		const MxPyData *data = &code->data[i];
		const uint8_t *now = mx_copies_get(python->copies, data->address, data->size);

		if (!now || memcmp(now, code->contents[i], data->size) != 0)
			return false;
	}
	code->checked = python->pass;
	code->agreements += code->agreements < code->probation;
	return true;
}

static MxPyCode *cached(const MxPython *python, const MxPyFrame *frame)
{
	return g_hash_table_lookup(python->codes, GSIZE_TO_POINTER(frame->code_address));
}

/* Other globals are the usual sign of other code, and cost nothing to see. */
static bool can_assume(const MxPyCode *code, const MxPyFrame *frame)
{
	return code && is_settled(code) && code->globals == frame->globals;
}

static MxPyCode *find_code(MxPython *python, const MxPyThread *thread, size_t index)
{
	const MxPyFrame *frame = mx_py_frame(thread, index);
	MxPyCode *old = cached(python, frame);

	if (can_assume(old, frame) || (old && is_in_place(python, old)))
		return g_atomic_rc_box_acquire(old);

	MxPyCode *code = read_code(python, thread, index);

	if (!code)
		return NULL;
	code->probation = old ? MIN(old->probation * DISTRUST, MAX_PROBATION) : PROBATION;
	if (g_str_equal(code->name, "<module>"))
		code->probation = MAX(code->probation, MODULE_PROBATION);
	g_hash_table_insert(python->codes, GSIZE_TO_POINTER(code->address), code);
	return g_atomic_rc_box_acquire(code);
}

/* Without a GIL, each thread but the first runs its own copy of the bytecode. */
static uint64_t find_copy(MxPython *python, const MxPyFrame *frame)
{
	MxPyCode *code = frame->code;

	if (!code->copies)
		code->copies = g_array_new(FALSE, TRUE, sizeof(uint64_t));
	if (code->copies->len <= frame->copy)
		g_array_set_size(code->copies, frame->copy + 1);

	uint64_t *start = &g_array_index(code->copies, uint64_t, frame->copy);

	if (frame->instruction - *start >= code->header.size)
		*start = mx_copies_word(python->copies,
					mx_py_read(python, code->address, MX_PY_CODE_COPIES) +
						(frame->copy + UINT64_C(1)) * MX_WORD);
	return *start;
}

static int32_t find_position(MxPython *python, const MxPyFrame *frame)
{
	int64_t unit = (int64_t)mx_py_at(python, MX_PY_FRAME_INDEX_UNIT);

	if (unit)
		return CLAMP((int32_t)frame->instruction * unit, -1, INT32_MAX);

	uint64_t start = frame->copy && frame->copy < MAX_COPIES
				 ? find_copy(python, frame)
				 : frame->code_address + mx_py_at(python, MX_PY_CODE_SIZE);
	uint64_t position = frame->instruction - start;

	return position < MIN(frame->code->header.size, INT32_MAX) ? (int32_t)position : -1;
}

static bool is_recursion(const MxPyThread *thread, size_t index)
{
	const MxPyFrame *frame = mx_py_frame(thread, index);

	return index && frame[-1].code_address == frame->code_address &&
	       frame[-1].globals == frame->globals;
}

void mx_py_code_resolve(MxPython *python, MxPyThread *thread)
{
	python->pass++;
	if (g_hash_table_size(python->codes) > MAX_CODES)
		g_hash_table_remove_all(python->codes);
	for (guint i = 0; i < thread->frames->len; i++) {
		const MxPyFrame *frame = mx_py_frame(thread, i);

		if (is_recursion(thread, i))
			continue;

		const MxPyCode *code = cached(python, frame);

		if (!can_assume(code, frame))
			want_code(python, frame->code_address, code);
	}
	for (guint i = 0; i < thread->frames->len; i++) {
		MxPyFrame *frame = mx_py_frame(thread, i);

		frame->code = find_code(python, thread, i);
		if (!frame->code)
			continue;
		frame->code->globals = frame->globals;
		frame->assumed = frame->code->checked != python->pass;
		frame->position = find_position(python, frame);
	}
}

void mx_py_code_confirm(MxPython *python, MxPyThread *thread)
{
	mx_copies_reset(python->copies);
	python->pass++;
	for (guint i = 0; i < thread->frames->len; i++) {
		const MxPyFrame *frame = mx_py_frame(thread, i);

		if (frame->assumed && !is_recursion(thread, i))
			want_code(python, frame->code_address, frame->code);
	}
	for (guint i = 0; i < thread->frames->len; i++) {
		MxPyFrame *frame = mx_py_frame(thread, i);

		if (frame->assumed && !is_in_place(python, frame->code) && !python->memory.gone) {
			frame->code->agreements = 0;
			g_clear_pointer(&frame->code, mx_py_code_unref);
		}
	}
}

bool mx_py_code_is_hidden(const MxPyCode *code)
{
	/* The frame that checks what __init__ returns. */
	return code->header.parts[NAME] == code->header.parts[FILE_NAME] &&
	       g_str_equal(code->name, "__init__");
}

/* Python keeps the path of a script much as it was typed. */
static char *full_path(const MxPython *python, const char *path)
{
	if (g_path_is_absolute(path))
		return g_canonicalize_filename(path, NULL);

	g_autofree char *link = g_strdup_printf("/proc/%d/cwd", python->target->memory.thread);
	g_autofree char *there = g_build_filename(link, path, NULL);
	g_autofree char *directory = *path != '<' && g_file_test(there, G_FILE_TEST_IS_REGULAR)
					     ? g_file_read_link(link, NULL)
					     : NULL;

	return directory && g_path_is_absolute(directory) ? g_canonicalize_filename(path, directory)
							  : g_strdup(path);
}

uint32_t mx_py_code_scope(MxPython *python, const MxPyFrame *frame)
{
	MxJitMap *jitmap = python->target->jitmap;
	MxPyCode *code = frame->code;
	uint32_t first_line = code->header.first_line;

	if (!mx_jitmap_knows_method(jitmap, code->method)) {
		g_autofree char *signature = g_strdup_printf("%u", first_line);
		g_autofree char *file = full_path(python, code->file);

		code->method =
			mx_jitmap_method(jitmap, (MxMethodRecord){ .runtime = MX_RUNTIME_CPYTHON,
								   .holder = "",
								   .name = code->name,
								   .signature = signature,
								   .file = file });
	}
	if (!code->lines)
		code->lines = mx_py_lines_decode(
			python->build.layout.lines,
			mx_cursor(code->contents[LINES], code->data[LINES].size - 1), first_line);
	/* A frame that has not started is at its definition. */
	return mx_jitmap_scope(
		jitmap, 0, code->method, frame->position,
		frame->position < 0 ? first_line : mx_py_lines_find(code->lines, frame->position));
}
