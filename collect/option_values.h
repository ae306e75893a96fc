/* Reads the values of the options of `mx collect`. */
#pragma once

#include "collect/run/options.h"

/** The keys of those that have no letter. */
enum {
	OPTION_WAIT_ALL = 256,
	OPTION_CAPTURE,
	OPTION_SYSTEM,
	OPTION_INTRUSIVE,
	OPTION_PAUSED,
	OPTION_API,
	OPTION_WALKERS,
	OPTION_VERIFY_WALKERS,
	OPTION_SHARE,
	OPTION_REPEAT,
};

/** Sets the option @key from @text, which it may keep, or says what was expected. */
bool mx_option_parse_value(int key, char *text, MxOptions *options, GError **error);
