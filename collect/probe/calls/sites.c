#include "collect/probe/calls/sites.h"

#include <libiberty/demangle.h>

#include "collect/arch/arch.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/elf/debuglink.h"

#define DEBUG_ROOT "/usr/lib/debug"
#define MAX_NAMED 5

typedef struct {
	const MxImage *image;
	GPtrArray *patterns; /* those that cover the file */
	GHashTable *addresses;
	GArray *offsets;
	GString *refused;
	unsigned refusals;
} SiteSearch;

static void free_file(void *data)
{
	MxProbedFile *file = data;

	mx_close(&file->fd);
	g_free(file->path);
	g_free(file);
}

void mx_call_sites_init(MxCallSites *sites)
{
	sites->patterns = g_ptr_array_new_with_free_func((GDestroyNotify)mx_call_pattern_free);
	sites->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file);
	sites->unprobed = g_ptr_array_new();
	sites->remarks = g_ptr_array_new_with_free_func(g_free);
}

void mx_call_sites_clear(MxCallSites *sites)
{
	for (unsigned i = 0; i < sites->count; i++)
		g_array_unref(sites->sites[i].fds);
	g_ptr_array_unref(sites->patterns);
	g_hash_table_unref(sites->files);
	g_ptr_array_unref(sites->unprobed);
	g_ptr_array_unref(sites->remarks);
}

/* A compiler's copy, such as f.isra.0, is called in place of f. Its pieces are only jumped to. */
static bool matches(const SiteSearch *search, const char *symbol)
{
	bool is_mangled = *symbol == '_' && (symbol[1] == 'Z' || symbol[1] == 'R');
	g_autofree char *plain = g_strndup(symbol, strcspn(symbol, "@"));
	g_autofree char *demangled = is_mangled ? cplus_demangle(plain, DMGL_AUTO) : NULL;
	char *copy = strstr(plain, ".isra.") ?: strstr(plain, ".constprop.") ?: strstr(plain, ".lto_priv.");
	bool any = false;

	if (g_str_has_suffix(plain, ".cold") || strstr(plain, ".cold.") || strstr(plain, ".part."))
		return false;
	if (copy)
		*strchr(plain, '.') = '\0';
	for (guint i = 0; i < search->patterns->len; i++) {
		MxCallPattern *pattern = search->patterns->pdata[i];

		if (g_regex_match(pattern->names, plain, 0, NULL) ||
		    (demangled && g_regex_match(pattern->names, demangled, 0, NULL)))
			any = pattern->has_matched = true;
	}
	return any;
}

static void consider(const char *name, const GElf_Sym *symbol, void *context)
{
	SiteSearch *search = context;
	int type = GELF_ST_TYPE(symbol->st_info);
	MxCursor code;

	if ((type != STT_FUNC && type != STT_GNU_IFUNC) || !matches(search, name) ||
	    !mx_image_bytes_at(search->image, symbol->st_value, &code) ||
	    !g_hash_table_add(search->addresses, GSIZE_TO_POINTER(symbol->st_value)))
		return;

	uint64_t offset = code.at - (const uint8_t *)g_bytes_get_data(search->image->bytes, NULL);

	if (type == STT_FUNC && mx_arch_can_bear_uprobe(code))
		g_array_append_val(search->offsets, offset);
	else if (search->refusals++ < MAX_NAMED)
		g_string_append_printf(search->refused, "%s%.200s (%s)",
				       search->refused->len ? ", " : "", name,
				       type == STT_FUNC ? "its first instruction takes no probe"
							: "it stands for one of several versions");
}

static void search_file(SiteSearch *search, const MxProbedFile *file, const char *source)
{
	g_autoptr(MxImage) image = mx_image_open(source, NULL);

	if (!image)
		return;

	g_autoptr(MxImage) debug = mx_debug_file_beside(image, file->path)
					   ?: mx_debug_file_under(image, file->path, DEBUG_ROOT);

	search->image = image;
	mx_object_visit_symbols(&(MxMappedObject){ .image = image }, consider, search);
	if (debug)
		mx_object_visit_symbols(&(MxMappedObject){ .image = debug }, consider, search);
}

static bool find_sites(MxCallSites *sites, MxProbedFile *file, const char *source, GError **error)
{
	g_autoptr(GPtrArray) patterns = g_ptr_array_new();
	g_autoptr(GHashTable) addresses = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	g_autoptr(GString) refused = g_string_new(NULL);
	SiteSearch search = { NULL, patterns, addresses, offsets, refused, 0 };

	for (guint i = 0; i < sites->patterns->len; i++)
		if (mx_call_pattern_covers(sites->patterns->pdata[i], file->path, file->fd))
			g_ptr_array_add(patterns, sites->patterns->pdata[i]);
	if (patterns->len)
		search_file(&search, file, source);
	if (offsets->len > MX_MAX_SITES - sites->count)
		return mx_fail(
			error, MX_ERROR_USAGE,
			"--count matches %u functions in %s, and at most %d can be counted in "
			"all; narrow it",
			offsets->len, file->path, MX_MAX_SITES);
	if (search.refusals)
		g_ptr_array_add(sites->remarks,
				g_strdup_printf("--count cannot count these in %s: %s%s",
						file->path, refused->str,
						search.refusals > MAX_NAMED ? " and more" : ""));
	file->first = sites->count;
	file->count = offsets->len;
	for (guint i = 0; i < offsets->len; i++, sites->count++)
		sites->sites[sites->count] =
			(MxCallSite){ .number = sites->count,
				      .offset = g_array_index(offsets, uint64_t, i),
				      .fds = g_array_new(FALSE, FALSE, sizeof(int)) };
	return true;
}

MxProbedFile *mx_call_sites_add_file(MxCallSites *sites, const char *source, const char *path,
				     GError **error)
{
	struct stat status;
	mx_autofd int fd = mx_open_regular(source, &status, error);

	if (fd < 0)
		return NULL;

	g_autofree char *key =
		g_strdup_printf("%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
	MxProbedFile *file = g_hash_table_lookup(sites->files, key);

	if (file)
		return file;
	file = g_memdup2(&(MxProbedFile){ .path = g_strdup(path), .fd = fd }, sizeof(*file));
	g_hash_table_insert(sites->files, g_steal_pointer(&key), file);

	bool fits = find_sites(sites, file, source, error);

	if (file->count) {
		g_ptr_array_add(sites->unprobed, file);
		fd = -1;
	} else {
		file->fd = -1;
	}
	return fits ? file : NULL;
}
