/* The command line of `mx serve`. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
	char *directory;
	char *only; /* the one experiment in it that is served, or NULL for all */
	const char *address;
	unsigned port;      /* 0 for any that is free */
	GPtrArray *hosts;   /* names that requests may give, beside the address and localhost */
	GPtrArray *allowed; /* resolved paths, and a NULL after them */
	int64_t max_upload; /* in bytes; 0 if there are no uploads */
	unsigned max_open;
	unsigned timeout; /* in seconds */
	bool share;       /* others may read what is uploaded */
} MxServeOptions;

/** Exits after --help or a mistake. The address and the hosts point into @argv. */
void mx_serve_options_parse(MxServeOptions *options, int argc, char **argv);

void mx_serve_options_clear(MxServeOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxServeOptions, mx_serve_options_clear)
