/* What the command lines and the messages of `mx archive` and `mx merge` have in common. */
#pragma once

#include <argp.h>

#include "display/archive/archiver.h"

typedef struct {
	MxArchiver *archiver;
	GPtrArray *names;       /* as they were given */
	GPtrArray *experiments; /* paths of single ones: groups and merged ones are expanded */
	bool share, quiet, verbose;
} MxArchiveRequest;

/** A child parser for the options and the experiments. Its input is an MxArchiveRequest. */
extern const struct argp mx_archive_argp;

/** Parses the command line of @name with @parser, or exits. */
void mx_archive_parse(const struct argp *parser, char *name, int argc, char **argv, void *input);

/** Prints what the archiver has not copied. */
void mx_archive_state_omissions(const MxArchiveRequest *request);

/** Prints which sources the experiment at @directory holds, and calls it @name. */
void mx_archive_state_sources(const char *directory, const char *name);

void mx_archive_request_clear(MxArchiveRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxArchiveRequest, mx_archive_request_clear)
