/* The command line of `mx collect`. */
#pragma once

#include "collect/run/options.h"

/** Prints help or a usage error and exits, as argp does, or fills @options. */
void mx_options_parse(MxOptions *options, int argc, char **argv);

void mx_options_clear(MxOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxOptions, mx_options_clear)
