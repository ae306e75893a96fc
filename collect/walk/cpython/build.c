#include "collect/walk/cpython/build.h"

#include "collect/walk/cpython/objects.h"

#define RELEASE_CANDIDATE 0xc
/* The words of _Py_DebugOffsets that come after its cookie in every version. */
#define PUBLISHED_VERSION 1
#define PUBLISHED_FREE_THREADED 2

bool mx_py_is_interpreter(const MxMappedObject *object)
{
	GElf_Sym symbol;

	/* Not a variable, of which a program that embeds Python may have a copy. */
	return mx_object_find_symbol(object, "PyEval_EvalCode", &symbol);
}

/* The initial value of the word at @offset in a variable, or 0. */
static uint64_t initial_word(const MxMappedObject *object, const char *name, size_t offset)
{
	GElf_Sym symbol;
	MxCursor bytes;
	uint64_t word = 0;

	if (mx_object_find_symbol(object, name, &symbol) &&
	    mx_image_bytes_at(object->image, symbol.st_value + offset, &bytes))
		mx_cursor_copy(&bytes, &word, sizeof(word));
	return word;
}

static uint64_t published_word(const MxMappedObject *object, size_t index)
{
	return initial_word(object, "_PyRuntime", index * MX_WORD);
}

static bool publishes(const MxPyLayout *layout)
{
	return layout->published[MX_PY_INTERPRETERS];
}

static bool describes(const MxPyLayout *layout, const MxMappedObject *object, uint64_t version)
{
	GElf_Sym symbol;

	if (layout->marker)
		return !version && mx_object_find_symbol(object, layout->marker, &symbol);
	return version >> 16 == (3 << 8 | layout->minor) &&
	       (!publishes(layout) ||
		(published_word(object, PUBLISHED_VERSION) == version &&
		 published_word(object, PUBLISHED_FREE_THREADED) == layout->free_threaded));
}

static bool take_published(MxPyLayout *layout, const MxMappedObject *object)
{
	for (MxPyField field = 0; field < MX_PY_FIELDS; field++) {
		if (!layout->published[field])
			continue;

		uint64_t offset = published_word(object, layout->published[field]);

		if (offset > UINT16_MAX)
			return false;
		layout->at[field] = offset;
	}
	return true;
}

/* Up to the end of the word that holds the last of the fields from @first to @last. */
static size_t extent(const MxPyLayout *layout, MxPyField first, MxPyField last)
{
	size_t offset = 0;

	for (MxPyField field = first; field <= last; field++)
		offset = MAX(offset, layout->at[field]);
	return offset / MX_WORD * MX_WORD + MX_WORD;
}

/* A build that traces references has longer objects, and a fork of CPython may have any. */
static bool verify(MxPyBuild *build, const MxMappedObject *object)
{
	const MxPyLayout *layout = &build->layout;
	size_t code_size = layout->at[MX_PY_CODE_SIZE];

	build->state_size = extent(layout, MX_PY_STATE_NEXT, MX_PY_STATE_GIL);
	build->frame_size = extent(layout, MX_PY_FRAME_CALLER, MX_PY_FRAME_COPY);
	return MAX(MAX(build->state_size, build->frame_size), code_size) < MX_PY_MAX_STRUCT &&
	       extent(layout, MX_PY_CODE_NAME, MX_PY_CODE_CELL_ARGUMENTS) <= code_size &&
	       initial_word(object, "PyCode_Type", layout->at[MX_PY_HEAD] + MX_PY_TYPE_SIZE) ==
		       code_size;
}

static void name_version(MxPyBuild *build, const MxPyLayout *layout, uint32_t version)
{
	if (version)
		g_snprintf(build->version, sizeof(build->version), "%u.%u.%u%s", version >> 24,
			   version >> 16 & 0xff, version >> 8 & 0xff,
			   layout->free_threaded ? " (free-threaded)" : "");
	else
		g_snprintf(build->version, sizeof(build->version),
			   layout->minor ? "3.%u" : "before 3.%u",
			   layout->minor ?: layout[-1].minor);
}

const char *mx_py_build_find(MxPyBuild *build, const MxMappedObject *object, uint64_t bias)
{
	uint32_t version = initial_word(object, "Py_Version", 0);
	const MxPyLayout *layout = mx_py_layouts;
	GElf_Sym runtime, evaluator;

	while (layout->minor && !describes(layout, object, version))
		layout++;
	name_version(build, layout, version);
	if (!layout->minor)
		return "mx does not know this version";
	if (version && (version >> 4 & 0xf) < RELEASE_CANDIDATE)
		return "it is an alpha or beta release";
	build->layout = *layout;
	if (!mx_object_find_symbol(object, "_PyRuntime", &runtime) ||
	    !mx_object_find_symbol(object, "_PyEval_EvalFrameDefault", &evaluator))
		return "its symbols are hidden";
	if (!take_published(&build->layout, object) || !verify(build, object))
		return "its objects are not laid out as in a standard build";
	build->runtime = runtime.st_value + bias;
	build->evaluator = evaluator.st_value + bias;
	build->evaluator_size = evaluator.st_size;
	return NULL;
}
