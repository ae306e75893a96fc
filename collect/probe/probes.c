#include "collect/probe/probes.h"

#define PROBE(name) extern const MxProbeType mx_probe_##name;
#include "collect/probe/probes.def"
#undef PROBE

static const MxProbeType *const types[] = {
#define PROBE(name) &mx_probe_##name,
#include "collect/probe/probes.def"
};

/* Runs the statement that follows for each @probe that is on and has @hook. */
#define FOR_EACH(probe, probes, hook)                                                              \
	for (MxProbe **at = (MxProbe **)(probes)->all->pdata, *(probe); ((probe) = *at); at++)     \
		if ((probe)->on && (probe)->type->hook)

static void free_probe(void *data)
{
	MxProbe *probe = data;

	if (probe->type->clear)
		probe->type->clear(probe);
	g_free(probe);
}

void mx_probes_init(MxProbes *probes)
{
	probes->all = g_ptr_array_new_null_terminated(1, free_probe, TRUE);
	probes->options = g_array_new(TRUE, FALSE, sizeof(struct argp_option));
	for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
		MxProbe *probe = g_malloc0(types[i]->size);

		probe->type = types[i];
		g_ptr_array_add(probes->all, probe);
		for (const struct argp_option *option = types[i]->options; option->key; option++)
			g_array_append_val(probes->options, *option);
		if (types[i]->init)
			types[i]->init(probe);
	}
}

void mx_probes_clear(MxProbes *probes)
{
	g_ptr_array_unref(probes->all);
	g_array_unref(probes->options);
}

MxProbe *mx_probes_find(const MxProbes *probes, int key)
{
	for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
		for (const struct argp_option *option = types[i]->options; option->key; option++)
			if (option->key == key)
				return probes->all->pdata[i];
	return NULL;
}

static void imply_waits(const MxProbes *probes)
{
	MxProbe *waits = probes->all->pdata[0];

	g_assert(waits->type == &mx_probe_waits);
	FOR_EACH(probe, probes, options)
		if (probe->wants_waits && !waits->on)
			waits->on = waits->implied = true;
}

void mx_probes_describe(const MxProbes *probes, GPtrArray *lines)
{
	imply_waits(probes);
	FOR_EACH(probe, probes, describe)
		g_ptr_array_add(lines, probe->type->describe(probe));
}

bool mx_probes_prepare(MxProbes *probes, char **command, GPtrArray *environment, GError **error)
{
	imply_waits(probes);
	FOR_EACH(probe, probes, prepare)
		if (!probe->type->prepare(probe, command, environment, error))
			return false;
	return true;
}

bool mx_probes_subscribe(MxPerfEvents *events, void *context, GError **error)
{
	FOR_EACH(probe, (MxProbes *)context, subscribe)
		if (!probe->type->subscribe(probe, events, error))
			return false;
	return true;
}

void mx_probes_declare(MxProbes *probes, MxManifest *manifest)
{
	FOR_EACH(probe, probes, options)
		probe->origin = manifest->monotonic_ns;
	FOR_EACH(probe, probes, declare)
		probe->type->declare(probe, manifest);
}

static void handle_event(const MxEvent *event, void *context)
{
	const MxProbes *probes = context;
	bool is_sample = event->snapshot;

	if (!is_sample)
		FOR_EACH(probe, probes, before)
			probe->type->before(probe, event);
	probes->inner.handle(event, probes->inner.context);
	FOR_EACH(probe, probes, after)
		probe->type->after(probe, event);
}

MxSink mx_probes_start(MxProbes *probes, MxRecorder *recorder, bool paused)
{
	MxSink sink = probes->inner = mx_recorder_sink(recorder);

	for (guint i = 0; i < probes->all->len; i++)
		((MxProbe *)probes->all->pdata[i])->recorder = recorder;
	FOR_EACH(probe, probes, start)
		probe->type->start(probe, paused);
	sink.handle = handle_event;
	sink.context = probes;
	return sink;
}

void mx_probes_end_round(MxProbes *probes, int64_t horizon, bool in_full)
{
	FOR_EACH(probe, probes, end_round)
		probe->type->end_round(probe, horizon, in_full);
}

void mx_probes_pause(MxProbes *probes, bool paused)
{
	FOR_EACH(probe, probes, pause)
		probe->type->pause(probe, paused);
}

void mx_probes_finish(MxProbes *probes)
{
	FOR_EACH(probe, probes, finish)
		probe->type->finish(probe);
}
