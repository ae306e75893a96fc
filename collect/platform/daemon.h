/* The detached process behind `mx platform start`. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "collect/output/directory.h"

typedef struct {
	MxOutputSettings output;
	GPtrArray *comments;
	int64_t interval;
} MxPlatformSettings;

/**
 * Returns, with the experiment's @name, the recorder's pid once it has taken its first reading; or
 * else -1. Closes the descriptors that the caller has inherited.
 */
pid_t mx_platform_launch(const MxPlatformSettings *settings, char **name, GError **error);
