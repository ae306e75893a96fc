/* Reads the names of kernel functions. */
#include <stdlib.h>

#include "common/format/layout.h"
#include "display/load/loader.h"

static bool receive(MxRecordKind kind, const void *records, size_t count, void *context,
		    G_GNUC_UNUSED GError **error)
{
	MxLoader *loader = context;

	for (size_t i = 0; kind == MX_RECORD_KERNEL_SYMBOL && i < count; i++) {
		MxKernelSymbolRecord symbol = ((const MxKernelSymbolRecord *)records)[i];

		symbol.name = mx_loader_keep(loader, symbol.name);
		symbol.module = mx_loader_keep(loader, symbol.module);
		g_array_append_val(loader->profile->recorded->kernel_symbols, symbol);
	}
	return true;
}

static int compare_starts(const void *a, const void *b)
{
	const MxKernelSymbolRecord *first = a, *second = b;

	return (first->start > second->start) - (first->start < second->start);
}

static int compare_offset(const void *key, const void *element)
{
	const MxKernelSymbolRecord *symbol = element;
	int64_t offset = *(const int64_t *)key;

	return offset < symbol->start ? -1 : (uint64_t)offset - symbol->start >= symbol->size;
}

bool mx_load_kernel_symbols(MxLoader *loader, uint32_t first_frame, GError **error)
{
	MxRecorded *recorded = loader->profile->recorded;
	guint first = recorded->kernel_symbols->len;

	if (!mx_loader_read(loader, "", MX_PATH_KERNELMAP, receive, loader, error))
		return false;

	MxKernelSymbolRecord *own =
		&g_array_index(recorded->kernel_symbols, MxKernelSymbolRecord, first);
	size_t count = recorded->kernel_symbols->len - first;

	qsort(own, count, sizeof(*own), compare_starts);
	for (guint i = first_frame; i < recorded->frames->len; i++) {
		MxFrame *frame = &g_array_index(recorded->frames, MxFrame, i);

		if (frame->type != MX_FRAME_KERNEL)
			continue;

		const MxKernelSymbolRecord *found =
			bsearch(&frame->offset, own, count, sizeof(*own), compare_offset);

		frame->owner = found ? first + (found - own) : 0;
	}
	return true;
}
