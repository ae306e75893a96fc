#include "collect/capture/readers/aliasing.h"

#include "collect/memory/memory.h"

#define PLACES 64
#define FIRST_WINDOW (16 << 10)
#define MAX_WINDOW (256 << 10)
#define UNUSED_BYTES 2048
/* Of looks and ticks that disagree about a place, the surplus, and its square over their number. */
#define LEAST_SURPLUS 7
#define LEAST_CHI_SQUARE 7
/* On a busy machine a look itself changes who runs next. */
#define LEAST_SURPLUS_FACTOR 3
#define MAX_COUNT 64
/* After so many looks at a place without a tick, none is expected there. */
#define PATIENCE 16

typedef struct {
	uint64_t start, end;
} Range;

typedef struct {
	uint64_t print;
	int looks, ticks; /* that the other did not agree with */
	int patience;
	int64_t owed; /* the weight of the looks that wait for a tick */
} Place;

typedef struct {
	size_t window;
	bool is_at_end; /* of its stack's memory */
	Place places[PLACES];
	bool is_in_step;
	int64_t unseen; /* the weight of those that have waited in vain */
} Thread;

struct MxBeats {
	GMutex lock;
	GHashTable *code;    /* by pid, Ranges in order */
	GHashTable *threads; /* by tid */
};

#define LOCKED(beats)                                                                              \
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(beats)->lock)

MxBeats *mx_beats_new(void)
{
	MxBeats *beats = g_new0(MxBeats, 1);

	beats->code = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	beats->threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return beats;
}

void mx_beats_free(MxBeats *beats)
{
	g_hash_table_unref(beats->code);
	g_hash_table_unref(beats->threads);
	g_free(beats);
}

/* The index of the first that ends after @address. */
static guint search(const GArray *ranges, uint64_t address)
{
	guint low = 0, high = ranges->len;

	while (low < high) {
		guint middle = low + (high - low) / 2;

		if (g_array_index(ranges, Range, middle).end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Readers may have the old array, so it is replaced. */
static void add_code(MxBeats *beats, void *pid, Range range)
{
	GArray *old = g_hash_table_lookup(beats->code, pid);
	GArray *ranges = old ? g_array_copy(old) : g_array_new(FALSE, FALSE, sizeof(Range));
	guint index = search(ranges, range.start);

	while (index < ranges->len && g_array_index(ranges, Range, index).start <= range.end) {
		range.start = MIN(range.start, g_array_index(ranges, Range, index).start);
		range.end = MAX(range.end, g_array_index(ranges, Range, index).end);
		g_array_remove_index(ranges, index);
	}
	g_hash_table_insert(beats->code, pid, g_array_insert_val(ranges, index, range));
}

void mx_beats_follow(MxBeats *beats, const MxEvent *event)
{
	LOCKED(beats);
	void *pid = GINT_TO_POINTER(event->pid);
	GArray *inherited = g_hash_table_lookup(beats->code, GINT_TO_POINTER(event->parent_pid));

	if (event->kind == MX_EVENT_MAP)
		add_code(beats, pid,
			 (Range){ event->map->start, event->map->start + event->map->size });
	else if (event->kind == MX_EVENT_FORK && event->pid == event->tid && inherited)
		g_hash_table_insert(beats->code, pid, g_array_ref(inherited));
	if (event->kind != MX_EVENT_EXIT && event->kind != MX_EVENT_EXEC)
		return;
	g_hash_table_remove(beats->threads, GINT_TO_POINTER(event->tid));
	if (event->pid == event->tid)
		g_hash_table_remove(beats->code, pid);
}

static Thread *find_thread(const MxBeats *beats, pid_t tid)
{
	return g_hash_table_lookup(beats->threads, GINT_TO_POINTER(tid));
}

static uint64_t hash_returns(const GArray *code, const uint64_t *words, size_t count)
{
	uint64_t lowest = g_array_index(code, Range, 0).start, hash = 1;

	for (size_t depth = 1; depth <= count; depth++) {
		uint64_t word = words[count - depth];
		guint index = word < lowest ? code->len : search(code, word);

		if (index < code->len && g_array_index(code, Range, index).start <= word)
			hash = (hash + (word ^ depth << 48)) * UINT64_C(0x9e3779b97f4a7c15);
	}
	return hash | 1;
}

static bool starts_unused(const uint64_t *words)
{
	for (size_t i = 0; i < UNUSED_BYTES / MX_WORD; i++)
		if (words[i])
			return false;
	return true;
}

MxPrint mx_beats_take_print(MxBeats *beats, pid_t pid, pid_t tid, const MxStackBounds *bounds)
{
	uint64_t top = (pid == tid ? bounds->stack_start : bounds->thread_pointer) & -MX_WORD;
	MxMemory memory = mx_memory_of_process(tid);

	g_mutex_lock(&beats->lock);

	GArray *shared = g_hash_table_lookup(beats->code, GINT_TO_POINTER(pid));
	g_autoptr(GArray) code = shared ? g_array_ref(shared) : NULL;
	size_t size = find_thread(beats, tid) ? find_thread(beats, tid)->window : FIRST_WINDOW;

	g_mutex_unlock(&beats->lock);

	g_autofree uint64_t *words = g_malloc(size);

	size_t wanted = size;

	while (code && top && size && !mx_memory_read(&memory, top - size, words, size))
		size = size > FIRST_WINDOW ? size - size / 8 / MX_WORD * MX_WORD : 0;
	if (!code || !top || !size)
		return (MxPrint){ 0 };

	MxPrint print = { pid, tid, hash_returns(code, words, size / MX_WORD), false };
	LOCKED(beats);

	print.is_first = !find_thread(beats, tid);
	if (print.is_first)
		g_hash_table_insert(beats->threads, GINT_TO_POINTER(tid), g_new0(Thread, 1));

	Thread *thread = find_thread(beats, tid);

	thread->is_at_end |= size < wanted;
	thread->window = starts_unused(words) || thread->is_at_end
				 ? size
				 : MIN(size + size / 2 / MX_WORD * MX_WORD, MAX_WINDOW);
	return print;
}

static Place *find_place(Thread *thread, uint64_t print)
{
	Place *place = &thread->places[(print >> 32) % PLACES];

	if (place->print != print) {
		thread->unseen += place->owed;
		*place = (Place){ .print = print };
	}
	return place;
}

static bool is_lopsided(const Place *place)
{
	int surplus = abs(place->looks - place->ticks);

	return surplus >= LEAST_SURPLUS &&
	       surplus >= LEAST_SURPLUS_FACTOR * MIN(place->looks, place->ticks) &&
	       surplus * surplus >= LEAST_CHI_SQUARE * (place->looks + place->ticks);
}

static unsigned count_disagreement(MxBeats *beats, const MxPrint *print, bool is_look)
{
	Thread *thread = find_thread(beats, print->tid);

	if (!thread)
		return 0;

	Place *place = find_place(thread, print->print);
	bool was_in_step = thread->is_in_step;
	unsigned unmet = 0;

	++*(is_look ? &place->looks : &place->ticks);
	if (place->looks + place->ticks > MAX_COUNT) {
		place->looks /= 2;
		place->ticks /= 2;
	}
	thread->is_in_step = false;
	for (place = thread->places; place < thread->places + PLACES; place++) {
		thread->is_in_step |= is_lopsided(place);
		unmet += place->patience ? 0 : MAX(place->looks - place->ticks, 0);
	}
	return thread->is_in_step && !was_in_step ? unmet : 0;
}

unsigned mx_beats_compare(MxBeats *beats, const MxPrint *look, const MxPrint *tick)
{
	LOCKED(beats);

	if (look->tid == tick->tid && look->print == tick->print)
		return 0;
	return count_disagreement(beats, look, true) + count_disagreement(beats, tick, false);
}

int64_t mx_beats_owe(MxBeats *beats, const MxPrint *look, int64_t weight)
{
	LOCKED(beats);
	Thread *thread = find_thread(beats, look->tid);

	if (!thread || !thread->is_in_step)
		return 0;

	Place *place = find_place(thread, look->print);
	int64_t unseen = thread->unseen;

	thread->unseen = 0;
	place->owed += weight;
	if (place->patience) {
		place->patience--;
	} else {
		unseen += place->owed;
		place->owed = 0;
	}
	return unseen;
}

int64_t mx_beats_weigh(MxBeats *beats, const MxPrint *tick, int64_t weight)
{
	LOCKED(beats);
	Thread *thread = find_thread(beats, tick->tid);

	if (!thread)
		return weight;

	Place *place = find_place(thread, tick->print);
	int64_t owed = place->owed;

	place->owed = 0;
	place->patience = PATIENCE;
	return thread->is_in_step ? owed : weight;
}
