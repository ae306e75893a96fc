/*
 * Writes the experiment that standard input describes: synthesize DIRECTORY [--index]
 *
 *   event NAME [TITLE UNIT]         later samples count this, and not CPU time (totalcpu)
 *   setting NAME NUMBER             cpus, usable_cpus, interval_ns or kernel_frames
 *   capture TEXT
 *   process PID NAME
 *   thread TID START_MS NAME [GROUP]
 *   sample TIME_MS WEIGHT CPU FRAME...   root first; a weight of time is in ms
 *   compile ID TIER FROM_MS TO_MS C.m [osr|found]   code whose record has the id 1000000 + ID
 *   method C.m SIZE                 comes before its other uses, and gives its bytecodes
 *   trap ID TIME_MS REASON ACTION C.m LINE   deoptimizes the code of a `compile`
 *   subject [C.m]                   what later samples are compiling
 *   gil 0|1                         whether later samples hold the GIL
 *   label [TEXT]                    what later samples of this process are about
 *   switch TIME_MS STATE [WAKER]    running, blocked, runnable or unwatched; WAKER is a TID
 *   span NAME FROM_MS TO_MS [task]  of the thread
 *   exit TIME_MS                    ends the thread
 *   raw STREAM KIND FIELD...        any record; STREAM is log, samples or a file of the process
 *   flush                           ends the chunks
 *   end TIME_MS
 *
 * Words are quoted as in the shell and may hold C escapes. FRAME*N repeats a frame, which is one
 * of: FUNCTION, LIBRARY@FUNCTION, kernel@FUNCTION, stub@NAME, truncated, unsampled, frozen,
 * unknown, interpreted@C.m, interpreted-native@C.m, wrapper@C.m, tierN@C.m[+C.inlined]...,
 * and codeID@C.m[+C.inlined]... for the code of a `compile`. C.m:LINE gives a line.
 * Experiments that are opened together share each library of the same name, and so its functions.
 */
#include <stdio.h>
#include <stdlib.h>

#include "common/base/units.h"
#include "common/format/index.h"
#include "common/format/layout.h"
#include "common/format/manifest.h"
#include "common/format/provenance.h"
#include "common/format/stream.h"
#include "testsuite/tools/library.h"

#define COMPILE_BASE 1000000
/* The bytecode index of a place is this much more than its line. */
#define POSITION 7

#define ADD(self, stream, kind, type, ...)                                                         \
	mx_stream_append(find_stream(self, stream), MX_RECORD_##kind, &(type){ __VA_ARGS__ })

typedef struct {
	MxWriter *writer;
	MxManifest *manifest;
	GHashTable *streams;   /* by path */
	GHashTable *libraries; /* by name: the GPtrArray of its functions' names */
	GHashTable *objects;   /* of this process, by name: the id */
	GHashTable *methods;   /* likewise */
	uint64_t ids[MX_RECORD_KINDS];
	GHashTable *span_names; /* their ids */
	uint64_t processes, samples, pid, tid, subject, gil, event, label, method_size;
	int64_t kernel_offset;
} Synthesis;

static MxStream *find_stream(Synthesis *self, const char *name)
{
	g_autofree char *path = NULL;

	g_assert(name);

	if (g_str_equal(name, MX_PATH_LOG) || g_str_equal(name, MX_PATH_KERNELMAP) ||
	    g_str_equal(name, MX_PATH_SPANS))
		path = g_strdup(name);
	else if (g_str_equal(name, "samples"))
		path = g_strdup_printf("processes/%lu/threads/%lu.samples", self->processes,
				       self->tid);
	else
		path = g_strdup_printf("processes/%lu/%s", self->processes, name);
	if (!g_hash_table_contains(self->streams, path))
		g_hash_table_insert(self->streams, g_strdup(path),
				    mx_stream_new(self->writer, "", path));
	return g_hash_table_lookup(self->streams, path);
}

static int64_t number(const char *word)
{
	return g_ascii_strtoll(word, NULL, 10);
}

static int64_t milliseconds(const char *word)
{
	return (int64_t)(g_ascii_strtod(word, NULL) * MX_MILLISECOND);
}

static MxFrameRecord native_frame(Synthesis *self, const char *library, const char *function)
{
	if (!g_hash_table_contains(self->libraries, library))
		g_hash_table_insert(self->libraries, g_strdup(library),
				    g_ptr_array_new_with_free_func(g_free));
	if (!g_hash_table_contains(self->objects, library)) {
		g_autofree char *path = g_strconcat("/synthetic/", library, NULL);

		ADD(self, MX_PATH_LOADMAP, OBJECT, MxObjectRecord,
		    .id = ++self->ids[MX_RECORD_OBJECT], .path = path, .archive = library,
		    .runtime = g_str_equal(library, "libjvm.so"));
		g_hash_table_insert(self->objects, g_strdup(library),
				    GUINT_TO_POINTER(self->ids[MX_RECORD_OBJECT]));
	}
	GPtrArray *functions = g_hash_table_lookup(self->libraries, library);
	guint index = functions->len;

	if (!g_ptr_array_find_with_equal_func(functions, function, g_str_equal, &index))
		g_ptr_array_add(functions, g_strdup(function));
	return (MxFrameRecord){
		.type = MX_FRAME_NATIVE,
		.owner = GPOINTER_TO_UINT(g_hash_table_lookup(self->objects, library)),
		.offset = LIBRARY_CODE_START + index * LIBRARY_FUNCTION_SIZE,
	};
}

static uint64_t find_method(Synthesis *self, const char *name)
{
	if (!g_hash_table_contains(self->methods, name)) {
		g_auto(GStrv) parts = g_strsplit(name, ".", 2);
		uint64_t id = ++self->ids[MX_RECORD_METHOD];

		ADD(self, MX_PATH_JITMAP, METHOD, MxMethodRecord, id, MX_RUNTIME_HOTSPOT, parts[0],
		    parts[1], "([D)V", "Source.java", self->method_size);
		g_hash_table_insert(self->methods, g_strdup(name), GUINT_TO_POINTER(id));
	}
	return GPOINTER_TO_UINT(g_hash_table_lookup(self->methods, name));
}

static void add_compilation(Synthesis *self, char **words)
{
	ADD(self, MX_PATH_JITMAP, CODE, MxCodeRecord, .time = milliseconds(words[4]),
	    .id = COMPILE_BASE + number(words[1]), .type = MX_CODE_COMPILED, .size = 64,
	    .method = find_method(self, words[5]), .tier = number(words[2]),
	    .compile_id = number(words[1]), .osr = !g_strcmp0(words[6], "osr"),
	    .duration = milliseconds(words[4]) - milliseconds(words[3]),
	    .found = !g_strcmp0(words[6], "found"));
}

static void add_method(Synthesis *self, char **words)
{
	self->method_size = number(words[2]);
	find_method(self, words[1]);
	self->method_size = 0;
}

static void add_trap(Synthesis *self, char **words)
{
	ADD(self, MX_PATH_JITMAP, INVALIDATION, MxInvalidationRecord, milliseconds(words[2]),
	    COMPILE_BASE + number(words[1]), MX_INVALID_DEOPTIMIZED, words[3], words[4],
	    find_method(self, words[5]), POSITION + number(words[6]), number(words[6]));
}

static MxFrameRecord generated_frame(Synthesis *self, const char *kind, const char *name)
{
	MxCodeRecord code = { .id = ++self->ids[MX_RECORD_CODE], .name = name };
	MxFrameRecord frame = { .type = MX_FRAME_GENERATED, .owner = code.id };
	g_auto(GStrv) methods = g_strsplit(g_str_equal(kind, "stub") ? "" : name, "+", -1);

	if (g_str_has_prefix(kind, "interpreted"))
		code.type = MX_CODE_INTERPRETER;
	if (g_str_equal(kind, "wrapper"))
		code.type = MX_CODE_WRAPPER;
	if (g_str_has_prefix(kind, "tier")) {
		code.type = MX_CODE_COMPILED;
		code.tier = number(kind + strlen("tier"));
	}
	for (char **each = methods; *each; each++) {
		g_auto(GStrv) parts = g_strsplit(*each, ":", 2);
		uint64_t method = find_method(self, parts[0]);
		int64_t line = parts[1] ? number(parts[1]) : 0;

		code.method = code.method ?: method;
		if (code.type == MX_CODE_WRAPPER)
			break;
		frame.scope = ++self->ids[MX_RECORD_SCOPE];
		ADD(self, MX_PATH_JITMAP, SCOPE, MxScopeRecord, frame.scope, each != methods,
		    method, g_str_has_suffix(kind, "-native") ? -1 : POSITION + line, line);
	}
	if (g_str_has_prefix(kind, "code"))
		frame.owner = COMPILE_BASE + number(kind + strlen("code"));
	else
		mx_stream_append(find_stream(self, MX_PATH_JITMAP), MX_RECORD_CODE, &code);
	return frame;
}

static MxFrameRecord describe_frame(Synthesis *self, const char *word)
{
	static const char *const markers[] = {
		[MX_FRAME_UNKNOWN] = "unknown",
		[MX_FRAME_TRUNCATED] = "truncated",
		[MX_FRAME_UNSAMPLED] = "unsampled",
		[MX_FRAME_FROZEN] = "frozen",
	};
	g_auto(GStrv) parts = g_strsplit(word, "@", 2);

	for (size_t type = 0; type < G_N_ELEMENTS(markers); type++)
		if (!g_strcmp0(word, markers[type]))
			return (MxFrameRecord){ .type = type };
	if (!parts[1])
		return native_frame(self, "app", word);
	if (strchr(parts[0], '.'))
		return native_frame(self, parts[0], parts[1]);
	if (!g_str_equal(parts[0], "kernel"))
		return generated_frame(self, parts[0], parts[1]);
	self->kernel_offset -= 16;
	ADD(self, MX_PATH_KERNELMAP, KERNEL_SYMBOL, MxKernelSymbolRecord, self->kernel_offset, 16,
	    parts[1], "");
	return (MxFrameRecord){ .type = MX_FRAME_KERNEL, .offset = self->kernel_offset + 15 };
}

static void add_sample(Synthesis *self, char **words)
{
	const char *unit = g_array_index(self->manifest->events, MxEventType, self->event).unit;
	uint64_t stack = 0;

	for (char **word = words + 4; *word; word++) {
		g_auto(GStrv) parts = g_strsplit(*word, "*", 2);
		MxFrameRecord frame = describe_frame(self, parts[0]);

		frame.id = ++self->ids[MX_RECORD_FRAME];
		mx_stream_append(find_stream(self, MX_PATH_STACKS), MX_RECORD_FRAME, &frame);
		for (int64_t i = parts[1] ? number(parts[1]) : 1; i > 0; i--) {
			uint64_t id = ++self->ids[MX_RECORD_STACK];

			ADD(self, MX_PATH_STACKS, STACK, MxStackRecord, id, id - stack, frame.id);
			stack = id;
		}
	}
	ADD(self, "samples", SAMPLE, MxSampleRecord, .time = milliseconds(words[1]), .stack = stack,
	    .weight = g_str_equal(unit, "ns") ? milliseconds(words[2]) : number(words[2]),
	    .cpu = number(words[3]), .event = self->event, .subject = self->subject,
	    .gil = self->gil, .label = self->label);
	self->samples++;
}

static void add_process(Synthesis *self, char **words)
{
	MxProcessInfo info = { .pid = number(words[1]), .name = words[2] };
	g_autofree char *path =
		g_strdup_printf("processes/%lu/" MX_PATH_PROCESS, ++self->processes);

	mx_writer_append(self->writer, path, mx_process_info_to_json(&info));
	memset(self->ids, 0, sizeof(self->ids));
	self->pid = info.pid;
	self->label = 0;
	g_hash_table_remove_all(self->objects);
	g_hash_table_remove_all(self->methods);
}

static void add_thread(Synthesis *self, char **words)
{
	uint64_t id = ++self->ids[MX_RECORD_THREAD];

	self->tid = number(words[1]);
	ADD(self, MX_PATH_EVENTS, THREAD, MxThreadRecord, milliseconds(words[2]), id, self->tid, 0);
	ADD(self, MX_PATH_EVENTS, THREAD_NAME, MxThreadNameRecord, .time = milliseconds(words[2]),
	    id, words[3], words[4], "");
}

static void choose_event(Synthesis *self, char **words)
{
	const GArray *events = self->manifest->events;

	for (self->event = 0; self->event < events->len; self->event++)
		if (!words[2] &&
		    !g_strcmp0(g_array_index(events, MxEventType, self->event).name, words[1]))
			return;
	mx_manifest_add_event(self->manifest, words[1], words[2], words[3]);
}

static void choose_label(Synthesis *self, const char *text)
{
	self->label = text ? ++self->ids[MX_RECORD_LABEL] : 0;
	if (text)
		ADD(self, MX_PATH_STACKS, LABEL, MxLabelRecord, self->label, text);
}

static void add_switch(Synthesis *self, char **words)
{
	static const char *const states[] = { "running", "blocked", "runnable", "unwatched" };

	for (size_t state = 0; state < G_N_ELEMENTS(states); state++)
		if (!g_strcmp0(words[2], states[state]))
			ADD(self, "samples", SWITCH, MxSwitchRecord, milliseconds(words[1]), state,
			    0, words[3] ? number(words[3]) : 0);
}

static void add_span(Synthesis *self, char **words)
{
	uint64_t id = GPOINTER_TO_UINT(g_hash_table_lookup(self->span_names, words[1]));

	if (!id) {
		id = g_hash_table_size(self->span_names) + 1;
		g_hash_table_insert(self->span_names, g_strdup(words[1]), GUINT_TO_POINTER(id));
		ADD(self, MX_PATH_SPANS, LABEL, MxLabelRecord, id, words[1]);
	}
	ADD(self, MX_PATH_SPANS, SPAN, MxSpanRecord, milliseconds(words[2]),
	    milliseconds(words[3]) - milliseconds(words[2]), self->pid, self->tid, id, !!words[4]);
}

static void add_raw(Synthesis *self, char **words)
{
	uint64_t record[MX_MAX_FIELDS] = { 0 };

	for (MxRecordKind kind = 0; kind < MX_RECORD_KINDS; kind++) {
		const MxField *field = mx_record_types[kind].fields;

		if (!g_str_equal(mx_record_types[kind].name, words[2]))
			continue;
		for (char **word = words + 3; *word && field->name; word++, field++)
			record[field->offset / sizeof(*record)] =
				field->type == MX_FIELD_STRING ? (uintptr_t)*word
							       : g_ascii_strtoull(*word, NULL, 10);
		mx_stream_append(find_stream(self, words[1]), kind, record);
	}
}

static void change_setting(MxManifest *manifest, const char *name, int64_t value)
{
	g_assert(name);

	if (g_str_equal(name, "cpus"))
		manifest->cpus = value;
	else if (g_str_equal(name, "usable_cpus"))
		manifest->usable_cpus = value;
	else if (g_str_equal(name, "interval_ns"))
		manifest->interval_ns = value;
	else if (g_str_equal(name, "kernel_frames"))
		manifest->kernel_frames = value;
	else
		g_error("unknown setting '%s'", name);
}

static void obey(Synthesis *self, char **words)
{
	if (g_str_equal(*words, "event"))
		choose_event(self, words);
	else if (g_str_equal(*words, "label"))
		choose_label(self, words[1]);
	else if (g_str_equal(*words, "switch"))
		add_switch(self, words);
	else if (g_str_equal(*words, "span"))
		add_span(self, words);
	else if (g_str_equal(*words, "exit"))
		ADD(self, MX_PATH_EVENTS, THREAD_END, MxThreadEndRecord, milliseconds(words[1]),
		    self->ids[MX_RECORD_THREAD]);
	else if (g_str_equal(*words, "setting"))
		change_setting(self->manifest, words[1], number(words[2]));
	else if (g_str_equal(*words, "capture"))
		self->manifest->capture = g_strdup(words[1]);
	else if (g_str_equal(*words, "process"))
		add_process(self, words);
	else if (g_str_equal(*words, "thread"))
		add_thread(self, words);
	else if (g_str_equal(*words, "sample"))
		add_sample(self, words);
	else if (g_str_equal(*words, "compile"))
		add_compilation(self, words);
	else if (g_str_equal(*words, "method"))
		add_method(self, words);
	else if (g_str_equal(*words, "trap"))
		add_trap(self, words);
	else if (g_str_equal(*words, "gil"))
		self->gil = number(words[1]);
	else if (g_str_equal(*words, "subject"))
		self->subject = words[1] ? find_method(self, words[1]) : 0;
	else if (g_str_equal(*words, "raw"))
		add_raw(self, words);
	else if (g_str_equal(*words, "flush"))
		g_hash_table_remove_all(self->streams);
	else if (g_str_equal(*words, "end"))
		ADD(self, MX_PATH_LOG, END, MxEndRecord, milliseconds(words[1]), 0, 0,
		    self->processes, self->samples, 0);
	else
		g_error("unknown line '%s'", *words);
}

static void add_library(void *name, void *functions, void *writer)
{
	g_autofree char *path = g_build_filename(MX_PATH_ARCHIVE, name, NULL);

	mx_writer_append(writer, path, library_new(functions));
}

int main(int argc, char **argv)
{
	g_assert_true(argc >= 2 && g_mkdir_with_parents(argv[1], 0777) == 0);

	g_autoptr(MxManifest) manifest = mx_manifest_new();
	g_autoptr(GHashTable) streams = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							      (GDestroyNotify)mx_stream_close);
	g_autoptr(GHashTable) libraries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
								(GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GHashTable) objects =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) methods = g_hash_table_new_similar(objects);
	g_autoptr(GHashTable) span_names = g_hash_table_new_similar(objects);
	Synthesis self = { mx_writer_new(argv[1], NULL),
			   manifest,
			   streams,
			   libraries,
			   .objects = objects,
			   .methods = methods,
			   .span_names = span_names };
	g_autofree char *line = NULL;
	size_t size = 0;

	manifest->command = g_strsplit("./app,two words", ",", -1);
	manifest->cpus = 2;
	mx_manifest_add_event(manifest, "totalcpu", "Total CPU Time", "ns");
	while (getline(&line, &size, stdin) > 0) {
		g_auto(GStrv) words = NULL;

		if (!g_shell_parse_argv(line, NULL, &words, NULL) || !*words)
			continue;
		for (char **word = words; *word; word++) {
			g_autofree char *escaped = *word;

			*word = g_strcompress(escaped);
		}
		obey(&self, words);
	}
	g_hash_table_remove_all(streams);
	g_hash_table_foreach(libraries, add_library, self.writer);
	mx_writer_append(self.writer, MX_PATH_MANIFEST, mx_manifest_to_json(manifest));
	if (!mx_writer_finish(self.writer, NULL))
		return EXIT_FAILURE;
	mx_provenance_claim(argv[1], argv[1]);
	if (argc > 2)
		mx_index_store(argv[1], 1);
	return EXIT_SUCCESS;
}
