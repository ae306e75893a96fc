/* Applies the definitions to the series and the devices that a recording has. */
#include <math.h>
#include <string.h>

#include "common/base/array.h"
#include "display/analysis/platform/internal.h"
#include "display/analysis/platform/machine.h"

typedef struct {
	MxOpenUsage *usage;
	const MxCurveGroup *group;
	GHashTable *descriptions[MX_DEVICE_KINDS];
	GHashTable *usable_cpus; /* or NULL */
	bool has_real_interface;
} Kitchen;

static void free_sum(void *sum)
{
	g_free(((MxSum *)sum)->rows);
	g_free(sum);
}

static void free_curve(void *data)
{
	MxMadeCurve *curve = data;

	g_array_unref(curve->inputs);
	g_free(curve->values);
	g_free(curve->weights);
	g_free(curve);
}

/* NULL if none of @terms was recorded. */
static MxSum *find_sum(MxOpenUsage *usage, const MxTerms terms, const char *instance)
{
	g_autofree char *key = g_strdup_printf("%.*s\377%s", MX_MAX_TERMS, terms, instance);
	MxSum *known = g_hash_table_lookup(usage->sums, key), sum = { .series = -1 };
	size_t count = 0;

	if (known || !terms[0])
		return known;
	if (!terms[1]) {
		sum.series = mx_platform_find(usage->public.platform, terms[0] - 1, instance);
		/* The kernel lets it step back. */
		sum.may_lack = terms[0] - 1 == MX_QUANTITY_CPU_IOWAIT;
	}
	for (size_t i = 0; terms[1] && i < MX_MAX_TERMS; i++)
		count += (sum.parts[count] = find_sum(usage, (MxTerms){ terms[i] }, instance)) != 0;
	if (sum.series < 0 && !count)
		return NULL;
	known = g_memdup2(&sum, sizeof(sum));
	g_hash_table_insert(usage->sums, g_steal_pointer(&key), known);
	return known;
}

static const json_t *describe(const Kitchen *kitchen, const char *device)
{
	return g_hash_table_lookup(kitchen->descriptions[kitchen->group->kind], device);
}

static void add_inputs(const Kitchen *kitchen, MxMadeCurve *curve, const char *instance)
{
	const MxCurveDefinition *definition = curve->definition;
	MxCurveInput whole = { find_sum(kitchen->usage, definition->terms, instance),
			       find_sum(kitchen->usage, definition->per, instance),
			       definition->dimension == MX_IN_PERCENT ? 100 : 1 };

	if (!whole.terms || (definition->per[0] && !whole.per))
		return;
	if (!definition->is_of_link) {
		g_array_append_val(curve->inputs, whole);
		return;
	}
	double factor = whole.factor * 8 / mx_machine_link_speed(describe(kitchen, instance));

	for (MxSum **part = whole.terms->parts; *part && isfinite(factor); part++)
		g_array_append_vals(curve->inputs, &(MxCurveInput){ *part, NULL, factor }, 1);
}

static bool is_loopback(const json_t *description, const char *name)
{
	return description ? mx_machine_flag(description, "loopback") : g_str_equal(name, "lo");
}

static bool counts(const Kitchen *kitchen, MxAmong among, const char *device)
{
	const json_t *description = describe(kitchen, device);
	bool loops =
		kitchen->group->kind == MX_DEVICE_INTERFACE && is_loopback(description, device);

	switch (among) {
	case MX_AMONG_LOOPBACK:
		return loops;
	case MX_AMONG_USABLE:
		return !kitchen->usable_cpus || g_hash_table_contains(kitchen->usable_cpus, device);
	case MX_AMONG_OUTERMOST:
		/* A container has only virtual interfaces. */
		return !loops && !mx_machine_flag(description, "stacked") &&
		       !(kitchen->has_real_interface && mx_machine_flag(description, "virtual"));
	default:
		return true;
	}
}

static double find_ceiling(const Kitchen *kitchen, const MxCurveDefinition *definition,
			   const char *device)
{
	const MxUsage *usage = &kitchen->usage->public;
	const json_t *whole = device ? describe(kitchen, device) : usage->platform->configuration;
	const json_t *cgroup = json_object_get(whole, "cgroup");
	const double ceilings[] = {
		[MX_CEILING_NONE] = definition->dimension == MX_IN_PERCENT ? 100 : 0,
		[MX_CEILING_CPUS] = usage->devices[MX_DEVICE_CPU]->len,
		[MX_CEILING_MEMORY] = mx_machine_number(whole, "memory_bytes"),
		[MX_CEILING_SWAP] = mx_machine_number(whole, "swap_bytes"),
		[MX_CEILING_CGROUP_CPU] = mx_machine_number(cgroup, "cpu_limit"),
		[MX_CEILING_CGROUP_MEMORY] = mx_machine_number(cgroup, "memory_limit_bytes"),
	};

	return fmax(ceilings[definition->ceiling], 0);
}

static const char *explain_lack(const Kitchen *kitchen, const MxCurveDefinition *definition)
{
	const json_t *reasons =
		json_object_get(kitchen->usage->public.platform->configuration, "unavailable");

	if (definition->is_of_link)
		return "no link speed is known";
	return mx_machine_text(reasons, mx_quantities[definition->terms[0] - 1].name)
		       ?: "it was not recorded";
}

static char *key_of(const char *name, const char *device)
{
	return g_strconcat(name, device ? "\n" : NULL, device, NULL);
}

static void add_curve(const Kitchen *kitchen, const MxCurveDefinition *definition,
		      const char *device)
{
	const MxCurveGroup *group = kitchen->group;
	const GPtrArray *devices = kitchen->usage->public.devices[group->kind];
	MxMadeCurve *curve = g_new(MxMadeCurve, 1);

	*curve = (MxMadeCurve){
		{ definition->name, definition->title, group->resource, definition->dimension,
		  device ? group->kind : MX_DEVICE_NONE, device,
		  find_ceiling(kitchen, definition, device),
		  .is_headline = definition->is_headline && !device },
		definition,
		.inputs = g_array_new(FALSE, FALSE, sizeof(MxCurveInput)),
	};
	if (device || !group->kind)
		add_inputs(kitchen, curve, device ?: definition->instance ?: "");
	for (guint i = 0; !device && i < devices->len; i++)
		if (counts(kitchen, definition->among, devices->pdata[i]))
			add_inputs(kitchen, curve, devices->pdata[i]);
	if (!curve->inputs->len)
		curve->public.unavailable = explain_lack(kitchen, definition);
	if (device && definition->combination == MX_COMBINE_MOST)
		curve->public.title = group->kind == MX_DEVICE_DISK ? "Disk busy" : "Link busy";
	g_ptr_array_add(kitchen->usage->public.curves, curve);
	g_hash_table_insert(kitchen->usage->curves, key_of(definition->name, device), curve);
}

static bool uses(const MxCurveGroup *group, MxQuantity quantity)
{
	for (const MxCurveDefinition *definition = group->definitions; definition->name;
	     definition++)
		if (memchr(definition->terms, (int)quantity + 1, MX_MAX_TERMS))
			return true;
	return false;
}

static void find_devices(MxUsage *usage, const MxCurveGroup *group)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	for (size_t i = 0; i < usage->platform->series_count; i++) {
		const MxSeries *series = &usage->platform->series[i];

		if (uses(group, series->quantity) &&
		    g_hash_table_add(seen, (char *)series->instance))
			g_ptr_array_add(usage->devices[group->kind], (char *)series->instance);
	}
	g_ptr_array_sort(usage->devices[group->kind], mx_compare_numbered_names);
}

static bool has_real_interface(const Kitchen *kitchen)
{
	const GPtrArray *names = kitchen->usage->public.devices[MX_DEVICE_INTERFACE];

	for (guint i = 0; i < names->len; i++) {
		const json_t *description = g_hash_table_lookup(
			kitchen->descriptions[MX_DEVICE_INTERFACE], names->pdata[i]);

		if (!is_loopback(description, names->pdata[i]) &&
		    !mx_machine_flag(description, "virtual"))
			return true;
	}
	return false;
}

static void add_curves(const Kitchen *kitchen, const char *device)
{
	for (const MxCurveDefinition *definition = kitchen->group->definitions; definition->name;
	     definition++)
		if (device ? definition->heading != NULL : !kitchen->group->only_devices)
			add_curve(kitchen, definition, device);
}

void mx_usage_make_curves(MxOpenUsage *usage)
{
	MxUsage *public = &usage->public;
	g_autoptr(GHashTable) usable_cpus = mx_machine_usable_cpus(public->platform);
	Kitchen kitchen = { usage, .usable_cpus = usable_cpus };

	usage->sums = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_sum);
	usage->curves = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	public->curves = g_ptr_array_new_with_free_func(free_curve);
	for (int kind = 0; kind < MX_DEVICE_KINDS; kind++) {
		public->devices[kind] = g_ptr_array_new();
		kitchen.descriptions[kind] = mx_machine_devices(public->platform, kind);
	}
	for (const MxCurveGroup *group = mx_curve_groups; group->resource; group++)
		if (group->kind)
			find_devices(public, group);
	kitchen.has_real_interface = has_real_interface(&kitchen);
	for (kitchen.group = mx_curve_groups; kitchen.group->resource; kitchen.group++)
		add_curves(&kitchen, NULL);
	public->machine_curves = public->curves->len;
	for (kitchen.group = mx_curve_groups; kitchen.group->resource; kitchen.group++)
		for (guint i = 0; i < public->devices[kitchen.group->kind]->len; i++)
			add_curves(&kitchen, public->devices[kitchen.group->kind]->pdata[i]);
	for (int kind = 0; kind < MX_DEVICE_KINDS; kind++)
		g_hash_table_unref(kitchen.descriptions[kind]);
}

void mx_usage_free_curves(MxOpenUsage *usage)
{
	g_hash_table_unref(usage->sums);
	g_hash_table_unref(usage->curves);
	g_ptr_array_unref(usage->public.curves);
	for (int kind = 0; kind < MX_DEVICE_KINDS; kind++)
		g_ptr_array_unref(usage->public.devices[kind]);
}

const MxCurve *mx_usage_find(const MxUsage *usage, const char *name, const char *device)
{
	g_autofree char *key = key_of(name, device);

	return g_hash_table_lookup(((const MxOpenUsage *)usage)->curves, key);
}

const MxCurveDefinition *mx_curve_definition(const MxCurve *curve)
{
	return ((const MxMadeCurve *)curve)->definition;
}
