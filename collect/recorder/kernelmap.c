#include "collect/recorder/kernelmap.h"

#include "common/base/array.h"

#define MAX_KERNEL_DEPTH 256

typedef struct {
	uint64_t address;
	char *name; /* in the text, perhaps followed by a tab and "[module]" */
	bool written;
} Symbol;

struct MxKernelMap {
	MxStream *stream;
	uint64_t origin;
	GHashTable *seen;
	GArray *unnamed; /* addresses */

	/* Reading kallsyms takes longer than a ring lasts, so a thread does it when first needed.
	 */
	GThread *loader;
	int loaded;
	char *text;
	GArray *symbols; /* by address */
};

MxKernelMap *mx_kernelmap_new(MxWriter *writer)
{
	MxKernelMap *map = g_new0(MxKernelMap, 1);

	map->stream = mx_stream_new(writer, "", MX_PATH_KERNELMAP);
	map->seen = g_hash_table_new(NULL, NULL);
	map->unnamed = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	map->symbols = g_array_new(FALSE, FALSE, sizeof(Symbol));
	return map;
}

static int compare_symbols(const void *left, const void *right)
{
	uint64_t a = ((const Symbol *)left)->address, b = ((const Symbol *)right)->address;

	return MX_COMPARE(a, b);
}

static void *load_symbols(void *context)
{
	MxKernelMap *map = context;

	g_file_get_contents("/proc/kallsyms", &map->text, NULL, NULL);
	/* Lines are "ADDRESS TYPE NAME". */
	for (char *rest = map->text, *line; (line = strsep(&rest, "\n"));) {
		Symbol symbol = { .address = strtoull(line, &line, 16) };

		if (symbol.address && strlen(line) > 3 && strchr("tTwW", line[1])) {
			symbol.name = line + 3;
			g_array_append_val(map->symbols, symbol);
		}
	}
	g_array_sort(map->symbols, compare_symbols);
	g_atomic_int_set(&map->loaded, true);
	return NULL;
}

void mx_kernelmap_walk(MxKernelMap *map, const MxSnapshot *snapshot, MxFrames *frames)
{
	for (size_t i = 0; i < MIN(snapshot->kernel_depth, MAX_KERNEL_DEPTH); i++) {
		uint64_t address = snapshot->kernel[i] - (i > 0);

		if (!map->origin) {
			map->origin = address + g_random_int_range(0, 1 << 24);
			map->loader = g_thread_try_new("kallsyms", load_symbols, map, NULL);
		}
		if (g_hash_table_add(map->seen, GSIZE_TO_POINTER(address)))
			g_array_append_val(map->unnamed, address);
		mx_frames_add(frames, MX_FRAME_KERNEL, 0, 0, address - map->origin);
	}
}

static void write_symbol_at(MxKernelMap *map, uint64_t address)
{
	Symbol *symbols = (Symbol *)map->symbols->data;
	guint low = MX_BISECT(i, map->symbols->len, symbols[i].address <= address);

	if (!low || symbols[low - 1].written)
		return;

	Symbol *symbol = &symbols[low - 1];
	uint64_t size = low < map->symbols->len ? symbols[low].address - symbol->address : 4096;
	char *rest = symbol->name, *name = strsep(&rest, "\t");
	char *module = rest ? rest + 1 : NULL;

	symbol->written = true;
	mx_stream_append(map->stream, MX_RECORD_KERNEL_SYMBOL,
			 &(MxKernelSymbolRecord){ (int64_t)(symbol->address - map->origin),
						  MIN(size, INT32_MAX), name,
						  strsep(&module, "]") });
}

void mx_kernelmap_flush(MxKernelMap *map)
{
	if (!g_atomic_int_get(&map->loaded))
		return;
	for (guint i = 0; i < map->unnamed->len; i++)
		write_symbol_at(map, g_array_index(map->unnamed, uint64_t, i));
	g_array_set_size(map->unnamed, 0);
	mx_stream_flush(map->stream);
}

bool mx_kernelmap_finish(MxKernelMap *map)
{
	if (map->loader)
		g_thread_join(map->loader);
	mx_kernelmap_flush(map);

	bool named = !map->origin || map->symbols->len;

	mx_stream_close(map->stream);
	g_hash_table_unref(map->seen);
	g_array_unref(map->unnamed);
	g_array_unref(map->symbols);
	g_free(map->text);
	g_free(map);
	return named;
}
