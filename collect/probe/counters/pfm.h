/* libpfm4's names for events. Its copy of perf_event.h can't be included beside the kernel's. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/** As in struct perf_event_attr. */
typedef struct {
	uint32_t type;
	uint64_t config, config1, config2;
	bool exclude_user, exclude_kernel;
	unsigned precise_ip;
} MxEncoding;

/** @name is `[PMU::]EVENT[:MASK|:MODIFIER]...` in any letter case. */
bool mx_pfm_encode(const char *name, MxEncoding *encoding, GError **error);

/** The same for the kind of core whose PMU has this @type. False if @name names another PMU. */
bool mx_pfm_encode_for(const char *name, uint32_t type, MxEncoding *encoding);

/** Appends the CPU's own events to @text, each with its masks. */
void mx_pfm_list(GString *text);
