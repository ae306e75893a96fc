#include "collect/recorder/spans.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/mman.h>

#include "collect/recorder/span_ring.h"
#include "collect/system/clock.h"
#include "common/format/layout.h"

typedef struct {
	MxSpans *spans;
	pid_t pid;
	MxSpanRegion *region;
	MxSpanRing ring;
	uint16_t names[MX_SPAN_NAME_IDS_]; /* one more than the experiment's id, once it is known */
} Source;

struct MxSpans {
	MxRecording *recording;
	MxStream *stream;
	GHashTable *sources; /* by key */
	GHashTable *names;   /* their ids, by text */
	int64_t resumed;     /* by CLOCK_MONOTONIC; INT64_MAX while it is paused */
	int64_t latest;      /* no span has ended later */
	uint64_t lost;
};

static void free_source(void *data)
{
	g_autofree Source *source = data;

	source->spans->lost += source->ring.lost;
	mx_span_ring_clear(&source->ring);
	madvise(source->region, sizeof(*source->region), MADV_REMOVE);
	munmap(source->region, sizeof(*source->region));
}

MxSpans *mx_spans_new(MxRecording *recording)
{
	MxSpans spans = { recording, mx_stream_new(recording->writer, "", MX_PATH_SPANS),
			  g_hash_table_new_full(NULL, NULL, NULL, free_source),
			  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
			  .resumed = recording->round.origin };

	return g_memdup2(&spans, sizeof(spans));
}

void mx_spans_follow(MxSpans *spans, int fd, uint64_t key)
{
	if (key >= MX_SPAN_FILE_BYTES_ >> MX_SPAN_REGION_SHIFT_ || !(key >> MX_SPAN_PID_SHIFT_) ||
	    g_hash_table_contains(spans->sources, GSIZE_TO_POINTER(key)))
		return;

	MxSpanRegion *region = mmap(NULL, sizeof(*region), PROT_READ | PROT_WRITE, MAP_SHARED, fd,
				    (off_t)(key << MX_SPAN_REGION_SHIFT_));

	if (region == MAP_FAILED) {
		mx_log_warn(&spans->recording->log, 0, "a process's spans are not recorded: %s",
			    fd < 0 ? "mx has no file for them, as under `ulimit -f`"
				   : g_strerror(errno));
		return;
	}
	Source *source = g_new0(Source, 1);

	source->spans = spans;
	source->pid = (pid_t)(key >> MX_SPAN_PID_SHIFT_);
	source->region = region;
	mx_span_ring_init(&source->ring, region->slots);
	g_hash_table_insert(spans->sources, GSIZE_TO_POINTER(key), source);
	spans->recording->has_spans = true;
}

static unsigned intern_name(MxSpans *spans, const char *shared)
{
	char text[MX_MAX_SPAN_NAME_BYTES + 1] = "";

	memcpy(text, shared, MX_MAX_SPAN_NAME_BYTES);

	unsigned id = GPOINTER_TO_UINT(g_hash_table_lookup(spans->names, text));

	if (id || !*text || g_hash_table_size(spans->names) == MX_MAX_SPAN_NAMES)
		return id;
	id = g_hash_table_size(spans->names) + 1;
	g_hash_table_insert(spans->names, g_strdup(text), GUINT_TO_POINTER(id));
	mx_stream_append(spans->stream, MX_RECORD_LABEL, &(MxLabelRecord){ id, text });
	return id;
}

static void take_span(const MxSpanSlot *slot, void *context)
{
	Source *source = context;
	MxSpans *spans = source->spans;
	uint64_t name = (slot->whose >> 32) % MX_SPAN_NAME_IDS_;

	if (slot->end > (uint64_t)spans->latest)
		spans->latest = mx_clock_now();
	if (slot->begin < (uint64_t)spans->resumed || slot->end < slot->begin ||
	    slot->end > (uint64_t)spans->latest)
		return;
	if (!source->names[name])
		source->names[name] = 1 + intern_name(spans, source->region->names[name]);
	mx_stream_append(spans->stream, MX_RECORD_SPAN,
			 &(MxSpanRecord){ (int64_t)slot->begin - spans->recording->round.origin,
					  slot->end - slot->begin, source->pid,
					  slot->whose % MX_SPAN_OF_TASK_, source->names[name] - 1,
					  (slot->whose & MX_SPAN_OF_TASK_) != 0 });
}

static void read_source(G_GNUC_UNUSED void *key, void *source, G_GNUC_UNUSED void *context)
{
	mx_span_ring_read(&((Source *)source)->ring, take_span, source);
}

void mx_spans_poll(MxSpans *spans)
{
	g_hash_table_foreach(spans->sources, read_source, NULL);
}

void mx_spans_set_paused(MxSpans *spans, bool paused)
{
	spans->resumed = paused ? INT64_MAX : mx_clock_now();
}

static gboolean has_ended(void *key, void *source, void *context)
{
	if (kill(((Source *)source)->pid, 0) == 0 || errno != ESRCH)
		return false;
	read_source(key, source, context);
	return true;
}

void mx_spans_flush(MxSpans *spans)
{
	g_hash_table_foreach_remove(spans->sources, has_ended, NULL);
	mx_stream_flush(spans->stream);
}

void mx_spans_finish(MxSpans *spans)
{
	g_hash_table_unref(spans->sources);
	if (spans->lost)
		mx_log_warn(&spans->recording->log, 0,
			    "%" PRIu64 " spans were lost, since they came faster than mx read them",
			    spans->lost);
	mx_stream_close(spans->stream);
	g_hash_table_unref(spans->names);
	g_free(spans);
}
