/* Adds a mark to an experiment that another process is recording. */
#include "collect/subcommands.h"

#include <argp.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "collect/api/mx.h"
#include "collect/output/log.h"
#include "collect/system/clock.h"
#include "collect/system/proc.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "common/format/hold.h"
#include "common/format/manifest.h"
#include "common/format/merged.h"

typedef struct {
	const char *experiment;
	const char *text;
} MarkRequest;

/* The paths of the entries of @directory that are, or link to, running recordings. */
static GPtrArray *find_recordings(const char *directory)
{
	g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

	for (const char *name; entries && (name = g_dir_read_name(entries));) {
		g_autofree char *path = g_build_filename(directory, name, NULL);

		if (mx_is_being_recorded(path))
			g_ptr_array_add(paths, g_steal_pointer(&path));
	}
	return paths;
}

/* Others may have a recording's directory open too, but only its recorder holds the lock. */
static char *find_recording_by(pid_t pid)
{
	g_autofree char *descriptors = g_strdup_printf("/proc/%d/fd", pid);
	g_autoptr(GPtrArray) paths = find_recordings(descriptors);

	for (guint i = 0; i < paths->len; i++) {
		g_autofree char *name = g_strconcat("fdinfo", strrchr(paths->pdata[i], '/'), NULL);
		g_autofree char *info = mx_proc_read(pid, name, NULL);

		if (info && strstr(info, "FLOCK"))
			return g_strdup(paths->pdata[i]);
	}
	return NULL;
}

static char *choose_recording(GError **error)
{
	MxProcStat status;

	for (pid_t pid = getppid(); pid > 0 && mx_proc_stat(pid, 0, &status); pid = status.parent) {
		char *path = find_recording_by(pid);

		if (path)
			return path;
	}

	/* A daemon has lost its ancestors, but may have MX_PID. */
	char *exported = find_recording_by((pid_t)mx_find_recorder_());

	if (exported)
		return exported;

	g_autoptr(GPtrArray) paths = find_recordings(".");

	if (paths->len == 1)
		return g_strdup(paths->pdata[0]);
	mx_fail(error, MX_ERROR_USAGE, "%s being recorded in this directory; name one with -e",
		paths->len ? "several experiments are" : "no experiment is");
	return NULL;
}

/* As with `mx collect -o`, the suffix may be left out. */
static char *complete_name(const char *name)
{
	g_autofree char *longer = g_strconcat(name, ".er", NULL);

	return g_strdup(!mx_is_experiment(name) && mx_is_experiment(longer) ? longer : name);
}

static bool add_mark(const MarkRequest *request, int64_t now, GError **error)
{
	g_autofree char *whole =
		request->experiment ? complete_name(request->experiment) : choose_recording(error);
	g_auto(GStrv) runs = whole ? mx_experiment_parts(whole, error) : NULL;
	const char *path = runs ? runs[g_strv_length(runs) - 1] : NULL;
	g_autoptr(MxManifest) manifest = path ? mx_manifest_read(path, error) : NULL;

	if (!manifest)
		return false;
	if (!mx_is_being_recorded(path))
		return mx_fail(error, MX_ERROR_USAGE, "%s is not being recorded", whole);

	mx_autofd G_GNUC_UNUSED int hold = mx_experiment_hold(path);

	return mx_log_append_to(path, now - CLAMP(manifest->monotonic_ns, 0, now), request->text,
				error);
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	MarkRequest *request = state->input;

	if (key == 'e')
		request->experiment = text;
	else if (key == ARGP_KEY_ARG && request->text)
		argp_error(state, "a mark has one TEXT; quote it if it has spaces");
	else if (key == ARGP_KEY_ARG && *text && strlen(text) <= MX_MAX_MARK_BYTES)
		request->text = text;
	else if (key == ARGP_KEY_ARG || key == ARGP_KEY_NO_ARGS)
		argp_error(state, "a mark needs a TEXT of 1 to %d bytes", MX_MAX_MARK_BYTES);
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

int mx_mark_main(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ NULL, 'e', "EXPERIMENT", 0,
		  "By default, that of the mx that runs this command, or else the only one being "
		  "recorded in this directory",
		  0 },
		{ 0 },
	};
	static const struct argp parser = {
		.options = options,
		.parser = parse_option,
		.args_doc = "TEXT",
		.doc = "Mark this moment in an experiment that is being recorded.",
	};
	int64_t now = mx_clock_now();
	g_autoptr(GError) error = NULL;
	MarkRequest request = { 0 };

	argv[0] = "mx mark";
	argp_err_exit_status = 2;
	argp_parse(&parser, argc, argv, 0, NULL, &request);
	add_mark(&request, now, &error);
	if (error)
		mx_text_say("%s", error->message);
	return error ? 1 : 0;
}
