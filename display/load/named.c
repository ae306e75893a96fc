#include "display/load/named.h"

#include "display/load/samples.h"

typedef struct {
	uint32_t code;
	bool timed;
	uint64_t start, size;
	int64_t from;
} Span;

/* Code that was at some time at a frame's address. */
typedef struct {
	const Span *span;
	uint32_t frame; /* the frame that stands for the address in this code; 0 until needed */
} Tenant;

/* What a frame or a stack stands for in the times from @from to before @until. */
typedef struct {
	uint32_t index;
	int64_t from, until;
} Meaning;

struct MxNamedCode {
	MxRecorded *recorded;
	uint32_t first_frame, first_stack;
	GArray *spans;
	GPtrArray *tenants; /* for each of the process's frames NULL, or Tenants in order of time */
	Meaning *meanings;  /* the latest of each of its stacks */
	GHashTable *made;   /* the index of each new stack, by its parent and frame */
	GArray *pending;
};

static void free_tenants(void *tenants)
{
	if (tenants)
		g_array_unref(tenants);
}

MxNamedCode *mx_named_code_new(MxRecorded *recorded)
{
	MxNamedCode self = { .recorded = recorded,
			     .first_frame = recorded->frames->len,
			     .first_stack = recorded->stacks->len,
			     .spans = g_array_new(FALSE, FALSE, sizeof(Span)),
			     .tenants = g_ptr_array_new_with_free_func(free_tenants),
			     .made = g_hash_table_new(NULL, NULL),
			     .pending = g_array_new(FALSE, FALSE, sizeof(uint32_t)) };

	return g_memdup2(&self, sizeof(self));
}

void mx_named_code_free(MxNamedCode *self)
{
	g_array_unref(self->spans);
	g_ptr_array_unref(self->tenants);
	g_hash_table_unref(self->made);
	g_array_unref(self->pending);
	g_free(self->meanings);
	g_free(self);
}

void mx_named_code_add(MxNamedCode *self, uint32_t code, const MxCodeRecord *record)
{
	Span span = { .code = code,
		      .timed = record->type == MX_CODE_NAMED,
		      .start = record->start,
		      .size = record->size,
		      .from = record->time };

	if (span.timed || record->type == MX_CODE_LISTED)
		g_array_append_val(self->spans, span);
}

/* Timed code comes first. */
static int compare_spans(const void *a, const void *b)
{
	const Span *first = a, *second = b;

	return (second->timed - first->timed)
		       ?: ((first->from > second->from) - (first->from < second->from))
		       ?: ((first->code > second->code) - (first->code < second->code));
}

static int compare_addresses(const void *a, const void *b, void *recorded)
{
	uint64_t first = mx_frame(recorded, *(const uint32_t *)a)->offset;
	uint64_t second = mx_frame(recorded, *(const uint32_t *)b)->offset;

	return (first > second) - (first < second);
}

static void add_tenant(MxNamedCode *self, uint32_t frame, const Span *span)
{
	GArray **tenants = (GArray **)&self->tenants->pdata[frame - self->first_frame];

	if (!*tenants)
		*tenants = g_array_new(FALSE, FALSE, sizeof(Tenant));
	/* Where a process wrote both files, the one with times is the better. */
	else if (g_array_index(*tenants, Tenant, 0).span->timed != span->timed)
		return;
	g_array_append_vals(*tenants, &(Tenant){ span, 0 }, 1);
}

static uint64_t address_at(const MxNamedCode *self, const GArray *frames, guint index)
{
	return mx_frame(self->recorded, g_array_index(frames, uint32_t, index))->offset;
}

static guint first_at_or_above(const MxNamedCode *self, const GArray *frames, uint64_t address)
{
	guint low = 0;

	for (guint high = frames->len; low < high;) {
		guint middle = low + (high - low) / 2;

		if (address_at(self, frames, middle) < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool find_tenants(MxNamedCode *self, GError **error)
{
	const MxRecorded *recorded = self->recorded;
	g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	size_t count = 0;

	for (uint32_t i = self->first_frame; i < recorded->frames->len; i++)
		if (mx_frame(recorded, i)->type == MX_FRAME_UNKNOWN)
			g_array_append_val(frames, i);
	g_array_sort_with_data(frames, compare_addresses, self->recorded);
	g_array_sort(self->spans, compare_spans);
	g_ptr_array_set_size(self->tenants, (int)(recorded->frames->len - self->first_frame));
	for (guint i = 0; i < self->spans->len && count <= MX_MAX_DEFINITIONS; i++) {
		const Span *span = &g_array_index(self->spans, Span, i);

		for (guint at = first_at_or_above(self, frames, span->start);
		     at < frames->len && address_at(self, frames, at) - span->start < span->size;
		     at++, count++)
			add_tenant(self, g_array_index(frames, uint32_t, at), span);
	}
	return mx_loader_check_limit(count, MX_MAX_DEFINITIONS, "frames in generated code", error);
}

static uint32_t frame_of(MxNamedCode *self, uint32_t frame, Tenant *tenant)
{
	if (!tenant->frame) {
		MxFrame named = {
			.type = MX_FRAME_GENERATED,
			.owner = tenant->span->code,
			.offset = (int64_t)(mx_frame(self->recorded, frame)->offset -
					    tenant->span->start),
		};

		tenant->frame = self->recorded->frames->len;
		g_array_append_val(self->recorded->frames, named);
	}
	return tenant->frame;
}

/* An entry without a time may be late. If rivals came with it, there is no telling which ran. */
static bool names_the_past(const MxNamedCode *self, const Tenant *tenants, guint count)
{
	const Span *first = tenants[0].span;

	for (guint i = 1; i < count && tenants[i].span->from == first->from; i++)
		if (!g_str_equal(mx_code(self->recorded, tenants[i].span->code)->name,
				 mx_code(self->recorded, first->code)->name))
			return false;
	return !first->timed;
}

static Meaning frame_at(MxNamedCode *self, uint32_t frame, int64_t time)
{
	GArray *all =
		frame < self->first_frame ? NULL : self->tenants->pdata[frame - self->first_frame];
	Meaning meaning = { frame, INT64_MIN, INT64_MAX };
	guint next = 0;

	if (!all)
		return meaning;

	Tenant *tenants = (Tenant *)all->data;

	for (guint high = all->len; next < high;) {
		guint middle = next + (high - next) / 2;

		if (tenants[middle].span->from <= time)
			next = middle + 1;
		else
			high = middle;
	}
	if (next < all->len)
		meaning.until = tenants[next].span->from;
	if (!next) {
		if (names_the_past(self, tenants, all->len))
			meaning.index = frame_of(self, frame, tenants);
		return meaning;
	}
	const Span *span = tenants[next - 1].span;
	int64_t freed = mx_code(self->recorded, span->code)->freed;
	int64_t end = freed == MX_NEVER ? INT64_MAX : freed;

	if (time >= end)
		return (Meaning){ frame, MAX(span->from, end), meaning.until };
	return (Meaning){ frame_of(self, frame, &tenants[next - 1]), span->from,
			  MIN(end, meaning.until) };
}

static uint32_t intern_stack(MxNamedCode *self, MxStack stack)
{
	void *key = GSIZE_TO_POINTER((uint64_t)stack.parent << 32 | stack.frame);
	uint32_t index = GPOINTER_TO_UINT(g_hash_table_lookup(self->made, key));

	if (!index) {
		index = self->recorded->stacks->len;
		g_array_append_val(self->recorded->stacks, stack);
		g_hash_table_insert(self->made, key, GUINT_TO_POINTER(index));
	}
	return index;
}

static bool is_known(const MxNamedCode *self, uint32_t stack, int64_t time, Meaning *meaning)
{
	*meaning = stack < self->first_stack ? (Meaning){ stack, INT64_MIN, INT64_MAX }
					     : self->meanings[stack - self->first_stack];
	return meaning->from <= time && time < meaning->until;
}

static uint32_t stack_at(MxNamedCode *self, uint32_t stack, int64_t time)
{
	GArray *pending = g_array_set_size(self->pending, 0);
	Meaning meaning;

	for (; !is_known(self, stack, time, &meaning);
	     stack = mx_stack(self->recorded, stack)->parent)
		g_array_append_val(pending, stack);
	for (guint i = pending->len; i--;) {
		uint32_t at = g_array_index(pending, uint32_t, i);
		MxStack old = *mx_stack(self->recorded, at);
		Meaning frame = frame_at(self, old.frame, time);
		bool same = meaning.index == old.parent && frame.index == old.frame;

		meaning = (Meaning){
			same ? at : intern_stack(self, (MxStack){ meaning.index, frame.index }),
			MAX(meaning.from, frame.from), MIN(meaning.until, frame.until)
		};
		self->meanings[at - self->first_stack] = meaning;
	}
	return meaning.index;
}

bool mx_named_code_apply(MxNamedCode *self, const GPtrArray *threads, guint first, GError **error)
{
	const GArray *stacks = self->recorded->stacks;

	if (!self->spans->len)
		return true;
	if (!find_tenants(self, error))
		return false;
	self->meanings = g_new0(Meaning, stacks->len - self->first_stack);
	for (guint i = first; i < threads->len; i++) {
		const MxThread *thread = threads->pdata[i];

		for (size_t j = 0; j < thread->sample_count; j++) {
			MxSample *sample = &thread->samples[j];

			sample->stack = stack_at(self, sample->stack, sample->time);
			if (!mx_loader_check_limit(stacks->len, MX_MAX_DEFINITIONS, "stacks",
						   error))
				return false;
		}
	}
	return true;
}
