#include "display/analysis/row-names.h"
#include "display/table/export/export.h"
#include "display/table/export/metadata.h"
#include "display/table/export/tracks.h"
#include "display/table/json.h"

static void put_frames(const MxAnalysis *analysis, const GArray *functions, const MxOutput *output)
{
	for (guint i = 0; i < functions->len && mx_output_is_open(output); i++) {
		uint32_t function = g_array_index(functions, uint32_t, i);
		g_autofree char *name = mx_export_function_name(analysis, function);
		const char *source = mx_function_source_file(analysis->profile->catalog, function);

		fputs(i ? "," : "", output->file);
		mx_json_put(output->file, json_pack("{s:s, s:o*}", "name", name, "file",
						    *source ? mx_json_text(source) : NULL));
	}
}

static void put_stack(FILE *file, const MxTree *stacks, uint32_t stack, GArray *frames)
{
	g_array_set_size(frames, 0);
	for (; stack; stack = stacks->nodes[stack].parent)
		g_array_append_val(frames, stacks->nodes[stack].item);
	for (guint i = 0; i < frames->len; i++)
		mx_json_put_element(file, i, g_array_index(frames, uint32_t, frames->len - 1 - i));
}

/* Samples have no times here, so neighbours with the same stack are one. */
static void put_samples(const MxTree *stacks, const MxTrack *track, const MxOutput *output)
{
	g_autoptr(GArray) weights = g_array_new(FALSE, TRUE, sizeof(int64_t));
	g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	FILE *file = output->file;

	fputs(",\"samples\":[", file);
	for (guint i = 0; i < track->samples->len && mx_output_is_open(output); i++) {
		const MxTrackSample *sample = mx_track_sample(track, i);

		if (!i || sample->stack != sample[-1].stack) {
			fputs(i ? ",[" : "[", file);
			put_stack(file, stacks, sample->stack, frames);
			fputc(']', file);
			g_array_set_size(weights, weights->len + 1);
		}
		g_array_index(weights, int64_t, weights->len - 1) += sample->weight;
	}
	fputs("],\"weights\":[", file);
	for (guint i = 0; i < weights->len; i++)
		mx_json_put_element(file, i, g_array_index(weights, int64_t, i));
	fputc(']', file);
}

static json_t *describe_track(const MxAnalysis *analysis, const MxTrack *track)
{
	const MxEventType *event = mx_export_event_type(analysis);
	const char *unit = g_str_equal(event->unit, "bytes") ? "bytes" : "none";
	g_autofree char *label =
		mx_thread_row_name(analysis->profile, track->thread, track->thread->name);

	return json_pack("{s:s, s:o, s:s, s:i, s:I}", "type", "sampled", "name",
			 mx_json_text(label), "unit",
			 mx_event_is_time(event) ? "nanoseconds" : unit, "startValue", 0,
			 "endValue", (json_int_t)track->total);
}

static bool write_speedscope(MxAnalysis *analysis, const MxOutput *output, GError **error)
{
	g_autoptr(MxTracks) tracks = mx_tracks_new(analysis, error);
	g_autofree char *title = mx_export_title(analysis);
	FILE *file = output->file;

	if (!tracks)
		return false;
	mx_json_open(file, json_pack("{s:s, s:s, s:s, s:i}", "$schema",
				     "https://www.speedscope.app/file-format-schema.json",
				     "exporter", PACKAGE_NAME "@" PACKAGE_VERSION, "name", title,
				     "activeProfileIndex", (int)mx_tracks_busiest(tracks)));
	fputs(",\"shared\":{\"frames\":[", file);
	put_frames(analysis, tracks->functions, output);
	fputs("]},\"profiles\":[", file);
	for (guint i = 0; i < tracks->tracks->len && mx_output_is_open(output); i++) {
		fputs(i ? ",\n" : "\n", file);
		mx_json_open(file, describe_track(analysis, mx_track(tracks, i)));
		put_samples(tracks->stacks, mx_track(tracks, i), output);
		fputc('}', file);
	}
	/* A part is left unclosed, so that no program takes it for the whole. */
	fputs(mx_output_is_open(output) ? "]}\n" : "\n", file);
	return true;
}

const MxExporter mx_exporter_speedscope = { .write = write_speedscope };
