#include "collect/probe/counters/core_events.h"

void mx_core_events_add(MxCoreEvents *self, MxPerfEvents *events, const MxPerfKind *kind,
			const MxCores *cores, const MxCounter *counter)
{
	*self = (MxCoreEvents){ .cores = cores,
				.kind = mx_perf_events_add(events, kind),
				.fd_kinds = g_array_new(FALSE, FALSE, sizeof(int)) };
	for (unsigned i = 0; i < cores->count; i++) {
		self->attrs[i] = kind->attr;
		/* Until the capture completes it, an event that asks for stacks can't be opened. */
		self->attrs[i].sample_type = 0;
		self->lacks[i] = counter && cores->kinds[i].name &&
				 !(mx_cores_encode(cores, i, counter, &self->attrs[i]) &&
				   mx_perf_is_allowed(self->attrs[i]));
	}
}

void mx_core_events_clear(MxCoreEvents *self)
{
	g_clear_pointer(&self->fd_kinds, g_array_unref);
}

void mx_core_events_adapt(MxCoreEvents *self, struct perf_event_attr *attr, int cpu)
{
	static const struct perf_event_attr dummy = { .type = PERF_TYPE_SOFTWARE,
						      .config = PERF_COUNT_SW_DUMMY };
	int kind = mx_cores_kind_of(self->cores, cpu);
	const struct perf_event_attr *own =
		kind < 0 || self->lacks[kind] ? &dummy : &self->attrs[kind];

	attr->type = own->type;
	attr->config = own->config;
	attr->config1 = own->config1;
	attr->config2 = own->config2;
	attr->precise_ip = own->precise_ip;
	/* This drops the entries of events that did not open, or were closed. */
	g_array_set_size(self->fd_kinds, self->kind->fds->len);
	g_array_append_val(self->fd_kinds, kind);
}

MxReading mx_core_events_read(const MxCoreEvents *self, unsigned kind)
{
	const GArray *all = self->kind->fds;
	g_autoptr(GArray) fds = g_array_new(FALSE, FALSE, sizeof(int));

	for (guint i = 0; !self->lacks[kind] && i < MIN(all->len, self->fd_kinds->len); i++)
		if (g_array_index(self->fd_kinds, int, i) == (int)kind)
			g_array_append_val(fds, g_array_index(all, int, i));
	return mx_reading_take(fds);
}
