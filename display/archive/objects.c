/* Archives objects and their debug files. */
#include <dwarf.h>

#include "common/format/layout.h"
#include "display/archive/archiver.h"
#include "display/symbol/locate.h"

typedef struct {
	MxArchiver *archiver;
	MxArchiveStore *store;
	const char *experiment;
} ObjectArchiving;

static bool put_debug_file(const ObjectArchiving *job, const char *name, const char *suffix,
			   const MxImage *image, GError **error)
{
	g_autofree char *suffixed = g_strconcat(name, suffix, NULL);

	return mx_store_put(job->store, suffixed, image->bytes, &job->archiver->debug_files_added,
			    error);
}

static bool put_debug_files(const ObjectArchiving *job, const MxObjectRecord *object,
			    const MxImage *image, GError **error)
{
	GElf_Shdr header;
	g_autoptr(MxImage) debug = mx_image_section(image, ".debug_info", &header)
					   ? NULL
					   : mx_locate_debug_file(object, job->experiment, image);
	g_autoptr(MxImage) shared = mx_locate_shared_of(debug ?: image, object, job->experiment);

	return (!debug || put_debug_file(job, object->archive, MX_SUFFIX_DEBUG, debug, error)) &&
	       (!shared || put_debug_file(job, shared->build_id, MX_SUFFIX_DEBUG, shared, error));
}

/* The original mends a damaged copy. But if it has been stripped since, the copy says more. */
static MxImage *open_best(const ObjectArchiving *job, const MxObjectRecord *object, GError **error)
{
	g_autoptr(MxImage) original = mx_locate_original(object, NULL);

	return original && g_bytes_get_size(original->bytes) == object->size
		       ? g_steal_pointer(&original)
		       : mx_locate_object(object, job->experiment, error);
}

static bool has_split_dwarf(MxModule *module)
{
	Dwarf *dwarf = mx_module_dwarf(module);
	Dwarf_Off offset = 0;
	Dwarf_Die unit;
	size_t header;

	for (Dwarf_Off next;
	     dwarf && !dwarf_nextcu(dwarf, offset, &next, &header, NULL, NULL, NULL); offset = next)
		if (dwarf_offdie(dwarf, offset + header, &unit) &&
		    (dwarf_hasattr(&unit, DW_AT_dwo_name) ||
		     dwarf_hasattr(&unit, DW_AT_GNU_dwo_name)))
			return true;
	return false;
}

static bool put_object(const ObjectArchiving *job, MxModule *module, bool is_used, GError **error)
{
	const MxObjectRecord *object = mx_module_object(module);
	MxArchiver *archiver = job->archiver;
	g_autoptr(GError) problem = NULL;

	/* The recorder gives no name to what it could not read as ELF. */
	if (!mx_store_allows(object->archive) || !mx_archiver_wants(archiver, object->path))
		return true;

	g_autoptr(MxImage) image = open_best(job, object, &problem);

	if (!image) {
		bool is_file = g_path_is_absolute(object->path);

		if (is_used || is_file)
			g_ptr_array_add(is_used && is_file ? archiver->refusals : archiver->remarks,
					g_strdup(problem->message));
		return true;
	}

	bool is_split = is_used && has_split_dwarf(module);
	g_autoptr(MxImage) package = is_split ? mx_locate_package(object, job->experiment) : NULL;

	if (is_split && !package)
		g_ptr_array_add(
			archiver->remarks,
			g_strdup_printf("%s has .dwo files, which are not archived: without "
					"them it shows no inlined functions",
					object->path));
	return mx_store_put(job->store, object->archive, image->bytes, &archiver->objects_added,
			    error) &&
	       put_debug_files(job, object, image, error) &&
	       (!package ||
		put_debug_file(job, object->archive, MX_SUFFIX_PACKAGE, package, error));
}

bool mx_archive_objects(MxArchiver *archiver, MxProfile *profile, MxArchiveStore *store,
			GError **error)
{
	const MxExperiment *experiment = profile->experiments->pdata[0];
	const ObjectArchiving job = { archiver, store, experiment->path };
	g_autofree bool *is_used = g_new0(bool, profile->catalog->objects->len);

	for (guint i = 0; i < profile->recorded->frames->len; i++)
		if (mx_frame(profile->recorded, i)->type == MX_FRAME_NATIVE)
			is_used[mx_frame(profile->recorded, i)->owner] = true;
	for (guint i = 0; i < profile->catalog->objects->len; i++) {
		MxModule *module = mx_object(profile->catalog, i)->module;

		if (module && archiver->objects >= (is_used[i] ? MX_TAKE_USED : MX_TAKE_ALL) &&
		    !put_object(&job, module, is_used[i], error))
			return false;
	}
	return true;
}
