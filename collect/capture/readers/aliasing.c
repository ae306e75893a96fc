#include "collect/capture/readers/aliasing.h"

#include "collect/memory/memory.h"
#include "common/base/array.h"

#define PLACES 64
#define FIRST_WINDOW (16 << 10)
#define MAX_WINDOW (256 << 10)
#define UNUSED_BYTES 2048
/* Of checks and ticks that disagree on a place, the surplus, and its square over their number.
 */
#define LEAST_SURPLUS 7
#define LEAST_CHI_SQUARE 7
/* On a busy machine a spot check itself changes who runs next. */
#define LEAST_SURPLUS_FACTOR 3
#define MAX_COUNT 64
/* After so many spot checks at a place without a tick, none is expected there. */
#define PATIENCE 16

typedef struct {
	uint64_t start, end;
} TextRange;

typedef struct {
	uint64_t fingerprint;
	int checks, ticks; /* that the other did not agree with */
	int patience;
	int64_t owed; /* the weight of the spot checks that wait for a tick */
} PlaceCounts;

typedef struct {
	size_t window;
	bool is_at_end; /* of its stack's memory */
	PlaceCounts places[PLACES];
	bool is_in_step;
	int64_t unseen; /* the weight of those that have waited in vain */
} ThreadCounts;

struct MxAliasing {
	GMutex lock;
	GHashTable *code;    /* by pid, Ranges in order */
	GHashTable *threads; /* by tid */
};

#define LOCKED(aliasing)                                                                           \
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(aliasing)->lock)

MxAliasing *mx_aliasing_new(void)
{
	MxAliasing *aliasing = g_new0(MxAliasing, 1);

	aliasing->code = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	aliasing->threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return aliasing;
}

void mx_aliasing_free(MxAliasing *aliasing)
{
	g_hash_table_unref(aliasing->code);
	g_hash_table_unref(aliasing->threads);
	g_free(aliasing);
}

/* The index of the first that ends after @address. */
static guint search(const GArray *ranges, uint64_t address)
{
	return MX_BISECT(i, ranges->len, g_array_index(ranges, TextRange, i).end <= address);
}

/* Readers may have the old array, so it is replaced. */
static void add_code(MxAliasing *aliasing, void *pid, TextRange range)
{
	GArray *old = g_hash_table_lookup(aliasing->code, pid);
	GArray *ranges = old ? g_array_copy(old) : g_array_new(FALSE, FALSE, sizeof(TextRange));
	guint index = search(ranges, range.start);

	while (index < ranges->len && g_array_index(ranges, TextRange, index).start <= range.end) {
		range.start = MIN(range.start, g_array_index(ranges, TextRange, index).start);
		range.end = MAX(range.end, g_array_index(ranges, TextRange, index).end);
		g_array_remove_index(ranges, index);
	}
	g_hash_table_insert(aliasing->code, pid, g_array_insert_val(ranges, index, range));
}

void mx_aliasing_follow(MxAliasing *aliasing, const MxEvent *event)
{
	LOCKED(aliasing);
	void *pid = GINT_TO_POINTER(event->pid);
	GArray *inherited = g_hash_table_lookup(aliasing->code, GINT_TO_POINTER(event->parent_pid));

	if (event->kind == MX_EVENT_MAP)
		add_code(aliasing, pid,
			 (TextRange){ event->map->start, event->map->start + event->map->size });
	else if (event->kind == MX_EVENT_FORK && event->pid == event->tid && inherited)
		g_hash_table_insert(aliasing->code, pid, g_array_ref(inherited));
	if (event->kind != MX_EVENT_EXIT && event->kind != MX_EVENT_EXEC)
		return;
	g_hash_table_remove(aliasing->threads, GINT_TO_POINTER(event->tid));
	if (event->pid == event->tid)
		g_hash_table_remove(aliasing->code, pid);
}

static ThreadCounts *find_thread(const MxAliasing *aliasing, pid_t tid)
{
	return g_hash_table_lookup(aliasing->threads, GINT_TO_POINTER(tid));
}

static uint64_t hash_returns(const GArray *code, const uint64_t *words, size_t count)
{
	uint64_t lowest = g_array_index(code, TextRange, 0).start, hash = 1;

	for (size_t depth = 1; depth <= count; depth++) {
		uint64_t word = words[count - depth];
		guint index = word < lowest ? code->len : search(code, word);

		if (index < code->len && g_array_index(code, TextRange, index).start <= word)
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

MxFingerprint mx_aliasing_take_fingerprint(MxAliasing *aliasing, pid_t pid, pid_t tid,
					   const MxStackBounds *bounds)
{
	uint64_t top = (pid == tid ? bounds->stack_start : bounds->thread_pointer) & -MX_WORD;
	MxMemory memory = mx_memory_of_process(tid);

	g_mutex_lock(&aliasing->lock);

	GArray *shared = g_hash_table_lookup(aliasing->code, GINT_TO_POINTER(pid));
	g_autoptr(GArray) code = shared ? g_array_ref(shared) : NULL;
	size_t size =
		find_thread(aliasing, tid) ? find_thread(aliasing, tid)->window : FIRST_WINDOW;

	g_mutex_unlock(&aliasing->lock);

	g_autofree uint64_t *words = g_malloc(size);

	size_t wanted = size;

	while (code && top && size && !mx_memory_read(&memory, top - size, words, size))
		size = size > FIRST_WINDOW ? size - size / 8 / MX_WORD * MX_WORD : 0;
	if (!code || !top || !size)
		return (MxFingerprint){ 0 };

	MxFingerprint fingerprint = { pid, tid, hash_returns(code, words, size / MX_WORD), false };
	LOCKED(aliasing);

	fingerprint.is_first = !find_thread(aliasing, tid);
	if (fingerprint.is_first)
		g_hash_table_insert(aliasing->threads, GINT_TO_POINTER(tid),
				    g_new0(ThreadCounts, 1));

	ThreadCounts *thread = find_thread(aliasing, tid);

	thread->is_at_end |= size < wanted;
	thread->window = starts_unused(words) || thread->is_at_end
				 ? size
				 : MIN(size + size / 2 / MX_WORD * MX_WORD, MAX_WINDOW);
	return fingerprint;
}

static PlaceCounts *find_place(ThreadCounts *thread, uint64_t fingerprint)
{
	PlaceCounts *place = &thread->places[(fingerprint >> 32) % PLACES];

	if (place->fingerprint != fingerprint) {
		thread->unseen += place->owed;
		*place = (PlaceCounts){ .fingerprint = fingerprint };
	}
	return place;
}

static bool is_lopsided(const PlaceCounts *place)
{
	int surplus = abs(place->checks - place->ticks);

	return surplus >= LEAST_SURPLUS &&
	       surplus >= LEAST_SURPLUS_FACTOR * MIN(place->checks, place->ticks) &&
	       surplus * surplus >= LEAST_CHI_SQUARE * (place->checks + place->ticks);
}

static unsigned count_disagreement(MxAliasing *aliasing, const MxFingerprint *fingerprint,
				   bool is_check)
{
	ThreadCounts *thread = find_thread(aliasing, fingerprint->tid);

	if (!thread)
		return 0;

	PlaceCounts *place = find_place(thread, fingerprint->fingerprint);
	bool was_in_step = thread->is_in_step;
	unsigned unmet = 0;

	++*(is_check ? &place->checks : &place->ticks);
	if (place->checks + place->ticks > MAX_COUNT) {
		place->checks /= 2;
		place->ticks /= 2;
	}
	thread->is_in_step = false;
	for (place = thread->places; place < thread->places + PLACES; place++) {
		thread->is_in_step |= is_lopsided(place);
		unmet += place->patience ? 0 : MAX(place->checks - place->ticks, 0);
	}
	return thread->is_in_step && !was_in_step ? unmet : 0;
}

unsigned mx_aliasing_compare(MxAliasing *aliasing, const MxFingerprint *check,
			     const MxFingerprint *tick)
{
	LOCKED(aliasing);

	if (check->tid == tick->tid && check->fingerprint == tick->fingerprint)
		return 0;
	return count_disagreement(aliasing, check, true) +
	       count_disagreement(aliasing, tick, false);
}

int64_t mx_aliasing_owe(MxAliasing *aliasing, const MxFingerprint *check, int64_t weight)
{
	LOCKED(aliasing);
	ThreadCounts *thread = find_thread(aliasing, check->tid);

	if (!thread || !thread->is_in_step)
		return 0;

	PlaceCounts *place = find_place(thread, check->fingerprint);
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

int64_t mx_aliasing_weigh(MxAliasing *aliasing, const MxFingerprint *tick, int64_t weight)
{
	LOCKED(aliasing);
	ThreadCounts *thread = find_thread(aliasing, tick->tid);

	if (!thread)
		return weight;

	PlaceCounts *place = find_place(thread, tick->fingerprint);
	int64_t owed = place->owed;

	place->owed = 0;
	place->patience = PATIENCE;
	return thread->is_in_step ? owed : weight;
}
