#include "display/load/loader.h"

#include <string.h>

#include "common/base/array.h"
#include "common/base/error.h"

#define MAX_DAMAGE_LINES 20

typedef struct {
	MxLoader *loader;
	MxRecordsFunc receive;
	void *context;
	bool refused;
} Relay;

bool mx_loader_check_limit(size_t count, size_t limit, const char *what, GError **error)
{
	return count <= limit || mx_fail(error, MX_ERROR_CORRUPT,
					 "there are more %s than the limit of %zu", what, limit);
}

static bool check_limits(const MxLoader *loader, GError **error)
{
	const MxProfile *profile = loader->profile;
	const MxExperiment *experiment = loader->experiment;
	const struct {
		size_t count, limit;
		const char *what;
	} limits[] = {
		{ profile->recorded->stacks->len, MX_MAX_DEFINITIONS, "stacks" },
		{ profile->recorded->frames->len, MX_MAX_DEFINITIONS, "frames" },
		{ profile->recorded->scopes->len, MX_MAX_DEFINITIONS, "scopes" },
		{ profile->recorded->methods->len, MX_MAX_DEFINITIONS, "methods" },
		{ profile->recorded->codes->len, MX_MAX_DEFINITIONS, "pieces of generated code" },
		{ profile->recorded->kernel_symbols->len, MX_MAX_DEFINITIONS, "kernel symbols" },
		{ profile->threads->len, MX_MAX_ITEMS, "threads" },
		{ profile->catalog->objects->len, MX_MAX_ITEMS, "load objects" },
		{ experiment->periods->len, MX_MAX_ITEMS, "periods" },
		{ experiment->marks->len, MX_MAX_ITEMS, "marks" },
		{ experiment->states->len, MX_MAX_ITEMS, "changes of sampling" },
		{ loader->gc_pauses, MX_MAX_ITEMS, "GC pauses" },
		{ profile->recorded->labels->len, MX_MAX_DEFINITIONS, "labels" },
		{ experiment->notes->len + experiment->warnings->len, MX_MAX_ITEMS, "notes" },
		{ loader->text_bytes, MX_MAX_TEXT_BYTES, "bytes of names" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
		if (!mx_loader_check_limit(limits[i].count, limits[i].limit, limits[i].what, error))
			return false;
	return true;
}

bool mx_loader_may_continue(const MxLoader *loader, GError **error)
{
	mx_profile_show_progress(loader->profile, loader->experiment);
	return mx_may_continue(loader->interrupt, error);
}

static bool relay_records(MxRecordKind kind, const void *records, size_t count, void *context,
			  GError **error)
{
	Relay *relay = context;
	const MxLoader *loader = relay->loader;

	relay->refused = !relay->receive(kind, records, count, relay->context, error) ||
			 !check_limits(loader, error) || !mx_loader_may_continue(loader, error);
	return !relay->refused;
}

static void add_loss(MxLoss *loss, uint64_t amount, const char *file)
{
	if (!amount)
		return;
	loss->amount += amount;
	if (!loss->files++)
		loss->first_file = file;
}

void mx_losses_add(MxLosses *losses, const MxStreamHealth *health, const char *file)
{
	add_loss(&losses->damaged_bytes, health->damaged_bytes, file);
	add_loss(&losses->repeated_bytes, health->repeated_bytes, file);
	add_loss(&losses->torn_bytes, health->torn_bytes, file);
}

bool mx_loader_read(MxLoader *loader, const char *directory, const char *name,
		    MxRecordsFunc receive, void *context, GError **error)
{
	g_autofree char *file = g_build_filename(directory, name, NULL);
	g_autofree char *path = g_build_filename(loader->experiment->directory, file, NULL);
	g_autoptr(GError) problem = NULL;
	Relay relay = { loader, receive, context, false };
	MxStreamHealth health;

	if (!mx_reader_read(loader->reader, path, relay_records, &relay, &health, &problem)) {
		if (relay.refused) {
			g_propagate_prefixed_error(error, g_steal_pointer(&problem), "%s: ", path);
			return false;
		}
		mx_loader_add_damage(loader, problem->message);
	}
	if (health.damaged_bytes || health.repeated_bytes || health.torn_bytes)
		mx_losses_add(&loader->losses, &health, mx_loader_keep(loader, file));
	return true;
}

GPtrArray *mx_loader_list(MxLoader *loader, const char *directory)
{
	g_autofree char *path = g_build_filename(loader->experiment->directory, directory, NULL);
	g_autoptr(GError) problem = NULL;
	g_autoptr(GDir) entries = g_dir_open(path, 0, &problem);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	if (!entries && !g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_NOENT))
		mx_loader_add_damage(loader, problem->message);
	for (const char *name; entries && (name = g_dir_read_name(entries));)
		g_ptr_array_add(names, g_strdup(name));
	g_ptr_array_sort(names, mx_compare_numbered_names);
	return names;
}

const char *mx_loader_keep(MxLoader *loader, const char *text)
{
	size_t length = strlen(text);

	loader->text_bytes += length;
	return length ? g_string_chunk_insert_len(loader->profile->strings, text, (gssize)length)
		      : "";
}

bool mx_loader_check_range(MxLoader *loader, int64_t time)
{
	bool possible = mx_is_possible_time(time);

	loader->nonsense += !possible;
	return possible;
}

bool mx_loader_check_time(MxLoader *loader, int64_t time)
{
	if (!mx_loader_check_range(loader, time))
		return false;
	loader->experiment->duration = MAX(loader->experiment->duration, time);
	return true;
}

void mx_loader_add_damage(MxLoader *loader, const char *text)
{
	GPtrArray *damage = loader->unreadable;

	if (damage->len <= MAX_DAMAGE_LINES)
		g_ptr_array_add(damage, g_strdup(damage->len < MAX_DAMAGE_LINES
							 ? text
							 : "more files cannot be read"));
}
