/* Says what an experiment lacks. What a crash or a running recorder explains is not damage. */
#include <inttypes.h>

#include "common/base/units.h"
#include "display/load/index.h"

G_GNUC_PRINTF(2, 3) static void say(GPtrArray *lines, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_ptr_array_add(lines, g_strdup_vprintf(format, arguments));
	va_end(arguments);
}

static void say_bytes(GPtrArray *lines, const MxLoss *loss, const char *what)
{
	if (loss->files > 1)
		say(lines, "%" PRIu64 " bytes in %u files, such as %s, %s", loss->amount,
		    loss->files, loss->first_file, what);
	else if (loss->files)
		say(lines, "%" PRIu64 " bytes in %s %s", loss->amount, loss->first_file, what);
}

static void say_missing(GPtrArray *lines, uint64_t found, uint64_t recorded, const char *what)
{
	if (found < recorded)
		say(lines, "%" PRIu64 " of %" PRIu64 " %s are missing", recorded - found, recorded,
		    what);
}

/* A size limit leaves remnants of what it counts as dropped. */
static void say_surplus(const MxLoader *loader, uint64_t found, uint64_t recorded, const char *what)
{
	if (recorded && found > recorded && !loader->dropped.time)
		say(loader->experiment->damage,
		    "it has %" PRIu64 " %s, but only %" PRIu64 " were recorded", found, what,
		    recorded);
}

static void say_lost_bytes(const MxLoader *loader, GPtrArray *incomplete)
{
	GPtrArray *damage = loader->experiment->damage;
	MxLosses losses = loader->losses;

	for (guint i = 0; i < loader->streams->len; i++) {
		const MxSampleStream *stream = loader->streams->pdata[i];

		mx_losses_add(&losses, &stream->health, stream->file);
	}
	say_bytes(damage, &losses.damaged_bytes, "are corrupt and were skipped");
	say_bytes(damage, &losses.repeated_bytes, "repeat earlier ones and were skipped");
	say_bytes(incomplete, &losses.torn_bytes, "belong to a chunk that is cut off");
}

static void start_anew(MxLoader *loader)
{
	MxExperiment *experiment = loader->experiment;

	loader->has_news = false;
	g_ptr_array_set_size(experiment->warnings, (int)loader->own_warnings);
	g_ptr_array_set_size(experiment->damage, 0);
	for (guint i = 0; i < loader->unreadable->len; i++)
		g_ptr_array_add(experiment->damage, g_strdup(loader->unreadable->pdata[i]));
}

void mx_load_state_losses(MxLoader *loader)
{
	MxExperiment *experiment = loader->experiment;
	const MxDroppedRecord *dropped = &loader->dropped;
	GPtrArray *incomplete = experiment->finished ? experiment->damage : experiment->warnings;

	start_anew(loader);
	if (!experiment->finished)
		say(experiment->warnings,
		    "it is unfinished: still being recorded, or cut short after %.3f s",
		    mx_seconds(experiment->duration));
	if (dropped->time)
		say(experiment->warnings,
		    "to stay below its size limit of %g MiB, the first %.3f s were dropped, with "
		    "%" PRIu64 " samples and %" PRIu64 " ended processes",
		    (double)dropped->limit / (1 << 20), mx_seconds(dropped->time), dropped->samples,
		    dropped->processes);
	if (loader->later_cut)
		say(experiment->warnings,
		    "its size limit cut it while it was being read, so what came before %.3f s "
		    "is incomplete; open it again",
		    mx_seconds(loader->later_cut));
	say_lost_bytes(loader, incomplete);
	say_missing(experiment->damage, experiment->process_count + dropped->processes,
		    experiment->end.processes, "processes");
	say_missing(experiment->damage,
		    experiment->sample_count + loader->dropped_records + dropped->samples,
		    experiment->end.samples, "samples");
	say_surplus(loader, experiment->process_count, experiment->end.processes, "processes");
	/* A header does not tell switches from samples. */
	if (!experiment->has_waits || !loader->unread_segments)
		say_surplus(loader, experiment->sample_count, experiment->end.samples, "samples");
	if (experiment->lost_samples || loader->lost_others)
		say(experiment->warnings,
		    "the recorder fell behind and lost %" PRIu64 " samples and %" PRIu64
		    " other events",
		    experiment->lost_samples, loader->lost_others);
	/* This is the one warning that a scan can add, so it comes last. */
	if (loader->dangling)
		say(incomplete,
		    "%" PRIu64 " references lead to missing records; their time is under "
		    "<Unknown>, <Truncated-stack> or a thread without a name",
		    loader->dangling);
	if (loader->nonsense)
		say(experiment->damage, "%" PRIu64 " records hold impossible values",
		    loader->nonsense);
	if (loader->missing_bytes && !experiment->damage->len)
		say(experiment->damage, "%" PRIu64 " bytes of its streams are missing",
		    loader->missing_bytes);
}
