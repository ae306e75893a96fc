/* The reports of the heap. */
#include "display/commands/command.h"
#include "display/table/traces/traces.h"

static MxTable *report_stacks(MxCall *call, GError **error)
{
	return mx_table_of_stacks(call->analysis, call->command->data, error);
}

static const MxStackField leaks_fields[] = {
	{ MX_TRACE_LEAK_COUNT, "Instances = ", false },
	{ MX_TRACE_LEAK_BYTES, "Bytes Leaked = ", false },
	{ 0 },
};

const MxCommand mx_command_leaks = {
	.section = "The heap and I/O",
	.name = "leaks",
	.help = "Show the stacks that allocated memory and never freed it",
	.data = &(const MxStackFormat){ "Leak", leaks_fields, 1 << MX_TRACE_LEAK_BYTES },
	.report = report_stacks,
};

static const MxStackField allocs_fields[] = {
	{ MX_TRACE_ALLOC_COUNT, "Instances = ", false },
	{ MX_TRACE_ALLOC_BYTES, "Bytes Allocated = ", false },
	{ 0 },
};

const MxCommand mx_command_allocs = {
	.name = "allocs",
	.help = "Show the stacks that allocated memory",
	.data = &(const MxStackFormat){ "Allocation", allocs_fields, 1 << MX_TRACE_ALLOC_BYTES },
	.report = report_stacks,
};

static const MxStackField heap_fields[] = {
	{ MX_TRACE_ALLOC_COUNT, "Instances = ", true },
	{ MX_TRACE_ALLOC_BYTES, "Bytes Allocated = ", false },
	{ MX_TRACE_LEAK_COUNT, "Instances = ", true },
	{ MX_TRACE_LEAK_BYTES, "Bytes Leaked = ", false },
	{ MX_TRACE_PEAK_BYTES, "Bytes at Peak = ", true },
	{ 0 },
};

const MxCommand mx_command_heap = {
	.name = "heap",
	.help = "Show what each stack allocated, leaked and held at the peak",
	.data = &(const MxStackFormat){ NULL, heap_fields, 1 << MX_TRACE_PEAK_BYTES },
	.report = report_stacks,
};

static MxTable *report_heapstat(MxCall *call, GError **error)
{
	return mx_table_of_heap_sizes(call->analysis, error);
}

const MxCommand mx_command_heapstat = {
	.name = "heapstat",
	.help = "Show the heap's peak, and the sizes of allocations and leaks",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_heapstat,
};
