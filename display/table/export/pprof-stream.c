#include "display/table/export/pprof-stream.h"

#include <zlib.h>

#include "common/base/text.h"

#define GZIP_HEADER 16
#define MEMORY_LEVEL 8

struct MxPprofStream {
	z_stream gzip;
	FILE *file;
	MxAnalysis *analysis;
	GHashTable *strings;   /* indexes by text */
	GHashTable *mappings;  /* a set of objects */
	GHashTable *locations; /* a set of places */
	MxTree *functions;     /* an id is the node for a function followed by a file's string */
};

static void compress_bytes(MxPprofStream *self, const uint8_t *bytes, size_t size, int flush)
{
	uint8_t out[BUFSIZ];

	self->gzip.next_in = (uint8_t *)bytes;
	self->gzip.avail_in = size;
	do {
		self->gzip.next_out = out;
		self->gzip.avail_out = sizeof(out);
		deflate(&self->gzip, flush);
		fwrite(out, 1, sizeof(out) - self->gzip.avail_out, self->file);
	} while (!self->gzip.avail_out);
}

void mx_pprof_put(MxPprofStream *stream, const Mx__Pprof__Profile *piece)
{
	size_t size = mx__pprof__profile__get_packed_size(piece);
	g_autofree uint8_t *bytes = g_malloc(size);

	compress_bytes(stream, bytes, mx__pprof__profile__pack(piece, bytes), Z_NO_FLUSH);
}

int64_t mx_pprof_string(MxPprofStream *stream, const char *text)
{
	void *index = GUINT_TO_POINTER(g_hash_table_size(stream->strings));

	if (!g_hash_table_lookup_extended(stream->strings, text, NULL, &index)) {
		g_autofree char *printable = mx_text_printable(text);
		Mx__Pprof__Profile piece = MX__PPROF__PROFILE__INIT;

		piece.n_strings = 1;
		piece.strings = &printable;
		mx_pprof_put(stream, &piece);
		index = GUINT_TO_POINTER(g_hash_table_size(stream->strings));
		g_hash_table_insert(stream->strings, g_strdup(text), index);
	}
	return GPOINTER_TO_UINT(index);
}

uint64_t mx_pprof_mapping(MxPprofStream *stream, uint32_t object)
{
	const MxObject *about = mx_object(stream->analysis->profile->catalog, object);
	Mx__Pprof__Mapping mapping = MX__PPROF__MAPPING__INIT;
	Mx__Pprof__Profile piece = MX__PPROF__PROFILE__INIT;

	mapping.id = (uint64_t)object + 1;
	if (!g_hash_table_add(stream->mappings, GUINT_TO_POINTER(object)))
		return mapping.id;
	mapping.path = mx_pprof_string(stream, *about->path ? about->path : about->name);
	/* These keep pprof from naming the code again, from whatever file now has that path. */
	mapping.has_functions = mapping.has_files = mapping.has_lines = mapping.has_inlining = true;
	piece.n_mappings = 1;
	piece.mappings = &(Mx__Pprof__Mapping *){ &mapping };
	mx_pprof_put(stream, &piece);
	return mapping.id;
}

static uint64_t find_function(MxPprofStream *self, MxPlace place)
{
	Mx__Pprof__Function function = MX__PPROF__FUNCTION__INIT;
	Mx__Pprof__Profile piece = MX__PPROF__PROFILE__INIT;
	uint32_t known = self->functions->count;

	function.file = mx_pprof_string(self, place.file);
	function.id = mx_tree_child(
		self->functions, mx_tree_child(self->functions, 0, place.function), function.file);
	if (function.id < known)
		return function.id;

	g_autofree char *name = mx_analysis_function_name(self->analysis, place.function);
	const char *linked =
		mx_function_name(self->analysis->profile->catalog, place.function, MX_NAME_MANGLED);

	function.name = mx_pprof_string(self, name);
	/* Where the two are equal, pprof cuts out all that is in brackets, as of <Unsampled>. */
	function.linked_name = g_str_equal(name, linked) ? 0 : mx_pprof_string(self, linked);
	piece.n_functions = 1;
	piece.functions = &(Mx__Pprof__Function *){ &function };
	mx_pprof_put(self, &piece);
	return function.id;
}

uint64_t mx_pprof_location(MxPprofStream *stream, uint32_t place)
{
	if (!g_hash_table_add(stream->locations, GUINT_TO_POINTER(place)))
		return place;

	MxPlace about = mx_place(mx_places(stream->analysis), place);
	Mx__Pprof__Line line = MX__PPROF__LINE__INIT;
	Mx__Pprof__Location location = MX__PPROF__LOCATION__INIT;
	Mx__Pprof__Profile piece = MX__PPROF__PROFILE__INIT;

	line.function = find_function(stream, about);
	line.number = about.line;
	location.id = place;
	location.mapping = mx_pprof_mapping(
		stream, mx_function(stream->analysis->profile->catalog, about.function)->object);
	location.n_lines = 1;
	location.lines = &(Mx__Pprof__Line *){ &line };
	piece.n_locations = 1;
	piece.locations = &(Mx__Pprof__Location *){ &location };
	mx_pprof_put(stream, &piece);
	return place;
}

MxPprofStream *mx_pprof_stream_new(MxAnalysis *analysis, FILE *file)
{
	MxPprofStream *self = g_new(MxPprofStream, 1);

	*self = (MxPprofStream){
		.file = file,
		.analysis = analysis,
		.strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.mappings = g_hash_table_new(NULL, NULL),
		.locations = g_hash_table_new(NULL, NULL),
		.functions = mx_tree_new(),
	};
	if (deflateInit2(&self->gzip, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + GZIP_HEADER,
			 MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
		g_error("out of memory");
	/* The format has it at index 0. */
	mx_pprof_string(self, "");
	return self;
}

void mx_pprof_stream_close(MxPprofStream *stream, bool is_whole)
{
	if (is_whole)
		compress_bytes(stream, NULL, 0, Z_FINISH);
	deflateEnd(&stream->gzip);
	g_hash_table_unref(stream->strings);
	g_hash_table_unref(stream->mappings);
	g_hash_table_unref(stream->locations);
	mx_tree_free(stream->functions);
	g_free(stream);
}
