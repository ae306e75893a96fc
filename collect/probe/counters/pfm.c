#include "collect/probe/counters/pfm.h"

#include <perfmon/pfmlib_perf_event.h>

#include "common/base/error.h"

#define INTEL_TOPDOWN 0xa4

bool mx_pfm_encode(const char *name, MxEncoding *encoding, GError **error)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t request = { .attr = &attr, .size = sizeof(request) };
	int result = pfm_initialize();

	if (result == PFM_SUCCESS)
		result = pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT_EXT,
						   &request);
	if (result != PFM_SUCCESS)
		return mx_fail(error, MX_ERROR_USAGE, "%s; `mx collect -h` lists the events",
			       pfm_strerror(result));
	if (attr.sample_period)
		return mx_fail(error, MX_ERROR_USAGE, "give the period after a comma");
	/* libpfm4 4.13 leaves out the event of Intel's TOPDOWN:..._SLOTS, and gives just the mask.
	 */
	if (attr.type == PERF_TYPE_RAW && !(attr.config & 0xff) && strcasestr(name, "TOPDOWN") &&
	    strcasestr(name, "_SLOTS"))
		attr.config |= INTEL_TOPDOWN;
	*encoding =
		(MxEncoding){ attr.type,         attr.config,         attr.config1,   attr.config2,
			      attr.exclude_user, attr.exclude_kernel, attr.precise_ip };
	return true;
}

static bool find_core_pmu(pfm_pmu_t id, pfm_pmu_info_t *pmu)
{
	*pmu = (pfm_pmu_info_t){ .size = sizeof(*pmu) };
	return pfm_get_pmu_info(id, pmu) == PFM_SUCCESS && pmu->is_present &&
	       pmu->type == PFM_PMU_TYPE_CORE;
}

static bool encode_on(pfm_pmu_t id, const char *name, MxEncoding *encoding)
{
	pfm_pmu_info_t pmu;

	if (!find_core_pmu(id, &pmu))
		return false;

	g_autofree char *prefix = g_strconcat(pmu.name, "::", NULL);
	bool has_prefix = !g_ascii_strncasecmp(name, prefix, strlen(prefix));
	g_autofree char *full = g_strconcat(has_prefix ? "" : prefix, name, NULL);

	return (has_prefix || !strstr(name, "::")) && mx_pfm_encode(full, encoding, NULL);
}

bool mx_pfm_encode_for(const char *name, uint32_t type, MxEncoding *encoding)
{
	pfm_initialize();
	for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++)
		if (encode_on(id, name, encoding) && encoding->type == type)
			return true;
	/* Intel's architectural events have the same numbers on every core. */
	if (!encode_on(PFM_PMU_INTEL_X86_ARCH, name, encoding))
		return false;
	encoding->type = type;
	return true;
}

static void list_event(GString *text, int index)
{
	pfm_event_info_t event = { .size = sizeof(event) };

	if (pfm_get_event_info(index, PFM_OS_NONE, &event) != PFM_SUCCESS)
		return;
	g_string_append_printf(text, "  %s", event.name);
	for (int i = 0; i < event.nattrs; i++) {
		pfm_event_attr_info_t mask = { .size = sizeof(mask) };

		if (pfm_get_event_attr_info(index, i, PFM_OS_NONE, &mask) == PFM_SUCCESS &&
		    mask.type == PFM_ATTR_UMASK)
			g_string_append_printf(text, " :%s", mask.name);
	}
	g_string_append_printf(text, "\n      %s\n", event.desc);
}

void mx_pfm_list(GString *text)
{
	pfm_initialize();
	for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu;

		if (!find_core_pmu(id, &pmu))
			continue;
		g_string_append_printf(text, "\nEvents of %s, with their masks:\n", pmu.desc);
		for (int event = pmu.first_event; event >= 0; event = pfm_get_event_next(event))
			list_event(text, event);
	}
}
