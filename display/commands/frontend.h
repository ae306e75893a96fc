/* What a command may ask of whoever runs it. The shell implements this. */
#pragma once

#include "display/load/clocks.h"
#include "display/table/render.h"

typedef struct MxFrontend MxFrontend;
typedef struct MxStatement MxStatement;

struct MxFrontend {
	MxRenderer render;
	MxOutput output;
	char *output_path;  /* NULL for standard output and standard error */
	bool shares;        /* others may read the files that are written */
	bool settings_only; /* an .mxrc is being read */
	bool saw_damage;    /* in any experiment that was opened */
	bool keeps_going;   /* after a failed claim */
	bool has_failed_claim;
	bool quitting;

	/* These two leave @error unset if a script has already printed its failure. */
	/** If it fails, the fault of @statement is set. */
	bool (*execute)(MxFrontend *self, MxStatement *statement, GError **error);
	/** A @path of "-" is standard input. */
	bool (*run_script)(MxFrontend *self, const char *path, GError **error);

	/** Prints the warnings so far, and then @table under the name @report. */
	void (*print)(MxFrontend *self, const char *report, MxTable *table);
	/** Sends tables to @file, which it takes; or to a standard stream, if @path is NULL. */
	bool (*redirect)(MxFrontend *self, FILE *file, const char *path, GError **error);
	/** What stands for standard output while the running command lasts. */
	FILE *(*standard_output)(const MxFrontend *self);

	/* These free the analysis and make another. If they fail, nothing has changed. */
	bool (*open)(MxFrontend *self, const char *name, GError **error);
	bool (*add)(MxFrontend *self, const char *name, GError **error);
	bool (*drop)(MxFrontend *self, const char *name, GError **error);
	bool (*align)(MxFrontend *self, MxAlignment alignment, GError **error);
};

/** Whether tables are printed for people, and not for programs. */
static inline bool mx_frontend_is_for_people(const MxFrontend *frontend)
{
	return frontend->render == mx_render_text || frontend->render == mx_render_html;
}
