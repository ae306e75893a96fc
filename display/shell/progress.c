#include "display/shell/progress.h"

#include <inttypes.h>
#include <unistd.h>

#include "common/base/text.h"
#include "display/table/terminal.h"

#define FIRST_DELAY (500 * G_TIME_SPAN_MILLISECOND)
#define REDRAW_DELAY (100 * G_TIME_SPAN_MILLISECOND)
#define BAR_WIDTH 24
#define ERASE_LINE "\r\033[K"

MxProgress mx_progress_new(unsigned count)
{
	MxTerminal terminal = mx_terminal_of(STDERR_FILENO);

	return (MxProgress){
		.terminal = terminal.rows ? stderr : NULL,
		.columns = terminal.columns,
		.count = count,
	};
}

static void append_bar(GString *line, double fraction)
{
	g_string_append_c(line, '[');
	for (int i = 0; i < BAR_WIDTH; i++)
		g_string_append_c(line, i < (int)(fraction * BAR_WIDTH) ? '#' : ' ');
	g_string_append_printf(line, "] %3d%% ", (int)(fraction * 100));
}

static void draw(MxProgress *progress, const MxExperiment *experiment)
{
	g_autoptr(GString) line = g_string_new("Loading ");
	g_autofree char *printable = mx_text_printable(experiment->path);
	/* Each byte then takes one column. */
	g_autofree char *name = g_str_to_ascii(printable, "C");
	/* Only an experiment that has ended says how many samples it has. */
	uint64_t expected = experiment->finished ? experiment->end.samples : 0;
	double part = expected ? MIN((double)experiment->samples_read / (double)expected, 1) : 0;

	if (expected || progress->count > 1)
		append_bar(line, (experiment->number - 1 + part) / progress->count);
	g_string_append_printf(line, "%s, %" PRIu64 " samples", name, experiment->samples_read);
	fprintf(progress->terminal, ERASE_LINE "%.*s", (int)progress->columns - 1, line->str);
	progress->visible = true;
	progress->due = g_get_monotonic_time() + REDRAW_DELAY;
}

void mx_progress_show(const MxExperiment *experiment, void *context)
{
	MxProgress *progress = context;

	if (!progress->terminal)
		return;
	if (!experiment) {
		if (progress->visible)
			fputs(ERASE_LINE, progress->terminal);
		progress->visible = false;
		progress->due = 0;
	} else if (!progress->due) {
		progress->due = g_get_monotonic_time() + FIRST_DELAY;
	} else if (g_get_monotonic_time() >= progress->due) {
		draw(progress, experiment);
	}
}
