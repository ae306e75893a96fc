#include "display/load/crew.h"

#include <sched.h>
#include <stdatomic.h>

struct MxCrew {
	size_t jobs;
	MxJobFunc run;
	void *context;
	atomic_size_t next_job;
	atomic_uint last_worker;
	atomic_bool stopped;
	GError *failure; /* of the job that stopped it */
	GThread *threads[MX_MAX_CREW];
};

MxCrew *mx_crew_new(size_t jobs, MxJobFunc run, void *context)
{
	return g_memdup2(&(MxCrew){ .jobs = jobs, .run = run, .context = context }, sizeof(MxCrew));
}

static void work(MxCrew *crew, unsigned worker, size_t until)
{
	for (size_t job;
	     !crew->stopped && crew->next_job < until && (job = crew->next_job++) < crew->jobs;) {
		g_autoptr(GError) failure = NULL;

		if (!crew->run(job, worker, crew->context, &failure) &&
		    !atomic_exchange(&crew->stopped, true))
			crew->failure = g_steal_pointer(&failure);
	}
}

static void *help(void *data)
{
	MxCrew *crew = data;

	work(crew, ++crew->last_worker, crew->jobs);
	return NULL;
}

void mx_crew_start(MxCrew *crew)
{
	cpu_set_t allowed;

	if (crew->jobs < 2)
		return;

	/* GLib would count the CPUs that this process may not use. */
	size_t cpus =
		sched_getaffinity(0, sizeof(allowed), &allowed) ? MX_MAX_CREW : CPU_COUNT(&allowed);

	for (size_t i = 1; i < MIN(crew->jobs, cpus) && i < MX_MAX_CREW; i++)
		crew->threads[i] = g_thread_try_new("load", help, crew, NULL);
}

bool mx_crew_may_continue(const MxCrew *crew, GError **error)
{
	return !crew->stopped || mx_fail(error, MX_ERROR_INTERRUPTED, "interrupted");
}

void mx_crew_help(MxCrew *crew, size_t jobs)
{
	work(crew, 0, jobs);
}

static void wait_for_others(MxCrew *crew)
{
	for (unsigned i = 1; i < MX_MAX_CREW; i++)
		g_clear_pointer(&crew->threads[i], g_thread_join);
}

bool mx_crew_finish(MxCrew *crew, GError **error)
{
	work(crew, 0, crew->jobs);
	wait_for_others(crew);
	if (crew->failure)
		g_propagate_error(error, g_steal_pointer(&crew->failure));
	return !crew->stopped;
}

void mx_crew_free(MxCrew *crew)
{
	crew->stopped = true;
	wait_for_others(crew);
	g_clear_error(&crew->failure);
	g_free(crew);
}
