/* Reads a recording's description of the machine, in which anything may be missing or mistyped. */
#pragma once

#include "display/analysis/platform/usage.h"

/** NAN unless @object has such a number that is not negative. */
double mx_machine_number(const json_t *object, const char *key);

/** NULL unless it has such a text. */
const char *mx_machine_text(const json_t *object, const char *key);

bool mx_machine_flag(const json_t *object, const char *key);

/** The objects that describe the devices of @kind, by their names. */
GHashTable *mx_machine_devices(const MxPlatform *platform, MxDeviceKind kind);

/** The names of the CPUs that the recorder was allowed, as a set; or NULL if that is not known. */
GHashTable *mx_machine_usable_cpus(const MxPlatform *platform);

/** In bits per second, or NAN. The speed that a virtual interface states limits nothing. */
double mx_machine_link_speed(const json_t *interface);
