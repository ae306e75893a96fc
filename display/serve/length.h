/* How long an experiment is, without loading or unpacking it. */
#pragma once

#include <stdint.h>

#include "common/format/schema.h"

/** The last time in the logs of the experiment at @path, which has @parts and @schema; or 0. */
int64_t mx_experiment_length(const char *path, char **parts, const MxSchema *schema);
