/* Lines up the processes and threads of different experiments. */
#include "display/query/align.h"
#include "display/query/sides.h"

typedef struct {
	uint32_t *processes; /* the counterpart of each */
	uint32_t *threads;
} Counterparts;

/* Gives things of different experiments one number if they are the Nth with the same name. */
typedef struct {
	GHashTable *counts;  /* by experiment and name */
	GHashTable *numbers; /* by name and order: one more than the number */
} Roll;

static Roll start_roll(void)
{
	return (Roll){ g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
}

static uint32_t enrol(Roll *roll, const MxExperiment *experiment, const char *name)
{
	char *local = g_strdup_printf("%u %s", experiment->number, name);
	uint32_t order = GPOINTER_TO_UINT(g_hash_table_lookup(roll->counts, local));
	char *identity = g_strdup_printf("%u %s", order, name);
	uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(roll->numbers, identity))
				  ?: g_hash_table_size(roll->numbers) + 1;

	g_hash_table_insert(roll->counts, local, GUINT_TO_POINTER(order + 1));
	g_hash_table_insert(roll->numbers, identity, GUINT_TO_POINTER(number));
	return number - 1;
}

/* Replaces each of @count @numbers with the index of the last that has it. */
static uint32_t *finish_roll(Roll *roll, uint32_t *numbers, uint32_t count)
{
	g_autofree uint32_t *lasts = g_new(uint32_t, count);

	for (uint32_t i = 0; i < count; i++)
		lasts[numbers[i]] = i;
	for (uint32_t i = 0; i < count; i++)
		numbers[i] = lasts[numbers[i]];
	g_hash_table_unref(roll->counts);
	g_hash_table_unref(roll->numbers);
	return numbers;
}

static uint32_t *match_processes(const GPtrArray *processes)
{
	uint32_t *numbers = g_new(uint32_t, processes->len);
	Roll roll = start_roll();

	for (guint i = 0; i < processes->len; i++) {
		const MxProcess *process = processes->pdata[i];
		const char *launched = process->experiment->founder->info.name;

		numbers[i] =
			enrol(&roll, process->experiment,
			      g_str_equal(process->info.name, launched) ? "" : process->info.name);
	}
	return finish_roll(&roll, numbers, processes->len);
}

static uint32_t *match_threads(const GPtrArray *threads, const uint32_t *processes)
{
	uint32_t *numbers = g_new(uint32_t, threads->len);
	Roll roll = start_roll();

	for (guint i = 0; i < threads->len; i++) {
		const MxThread *thread = threads->pdata[i];
		const MxProcess *process = thread->process;
		/* A thread that was given no name has the program's, which may have changed. */
		g_autofree char *name = g_strdup_printf(
			"%u %s", processes[process->index],
			g_str_equal(thread->name, process->info.name) ? "" : thread->name);

		numbers[i] = enrol(&roll, process->experiment, name);
	}
	return finish_roll(&roll, numbers, threads->len);
}

static void *new_counterparts(MxAnalysis *analysis)
{
	Counterparts *self = g_new(Counterparts, 1);

	self->processes = match_processes(analysis->profile->processes);
	self->threads = match_threads(analysis->profile->threads, self->processes);
	return self;
}

static void free_counterparts(void *state)
{
	Counterparts *self = state;

	g_free(self->processes);
	g_free(self->threads);
	g_free(self);
}

static const Counterparts *counterparts(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { new_counterparts, .free = free_counterparts };

	return mx_analysis_attached(analysis, &attachment);
}

uint32_t mx_align_process(MxAnalysis *analysis, uint32_t process)
{
	return mx_sides_are_groups(analysis) ? counterparts(analysis)->processes[process] : process;
}

uint32_t mx_align_thread(MxAnalysis *analysis, uint32_t thread)
{
	return mx_sides_are_groups(analysis) ? counterparts(analysis)->threads[thread] : thread;
}
