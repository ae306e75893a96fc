#include "collect/preload/signatures.h"

#include <string.h>

static const char *const prefixes[MX_FAMILIES] = {
	[MX_FAMILY_STANDARD] = "",    [MX_FAMILY_GLIBC] = "__libc_", [MX_FAMILY_JEMALLOC] = "je_",
	[MX_FAMILY_TCMALLOC] = "tc_", [MX_FAMILY_MIMALLOC] = "mi_",  [MX_FAMILY_TBB] = "scalable_",
	[MX_FAMILY_OPERATORS] = "_Z",
};

/* clang-format off */
static const MxSignature common[] = {
	{ "malloc", .size = 1, .is_basic = true },
	{ "calloc", .count = 1, .size = 2 },
	{ "valloc", .size = 1 },
	{ "pvalloc", .size = 1 },
	{ "memalign", .size = 2 },
	{ "aligned_alloc", .size = 2 },
	{ "posix_memalign", .result = 1, .size = 3 },
	{ "realloc", .old = 1, .size = 2 },
	{ "reallocarray", .old = 1, .count = 2, .size = 3 },
	{ "free", .old = 1, .is_basic = true },
	{ "cfree", .old = 1 },
	{ "free_sized", .old = 1 },
	{ "free_aligned_sized", .old = 1 },
	{ "mallocx", .size = 1 },
	{ "rallocx", .old = 1, .size = 2 },
	{ "dallocx", .old = 1 },
	{ "sdallocx", .old = 1 },
	{ "mallctl", .is_control = true },
	{ 0 },
};

#define OPERATORS(new, delete) \
	{ new "m", .size = 1, .is_basic = true }, \
	{ new "mRKSt9nothrow_t", .size = 1 }, \
	{ new "mSt11align_val_t", .size = 1 }, \
	{ new "mSt11align_val_tRKSt9nothrow_t", .size = 1 }, \
	{ delete "Pv", .old = 1, .is_basic = true }, \
	{ delete "Pvm", .old = 1 }, \
	{ delete "PvRKSt9nothrow_t", .old = 1 }, \
	{ delete "PvSt11align_val_t", .old = 1 }, \
	{ delete "PvmSt11align_val_t", .old = 1 }, \
	{ delete "PvSt11align_val_tRKSt9nothrow_t", .old = 1 }

/* A star stands for any ending. The first match counts. None may have over five arguments. */
static const MxSignature *const own[MX_FAMILIES] = {
	[MX_FAMILY_OPERATORS] = (const MxSignature[]){
		OPERATORS("nw", "dl"),
		OPERATORS("na", "da"),
		{ 0 },
	},
	[MX_FAMILY_TCMALLOC] = (const MxSignature[]){
		{ "new*", .size = 1 },
		{ "malloc_skip_new_handler", .size = 1 },
		{ "delete*", .old = 1 },
		{ 0 },
	},
	[MX_FAMILY_MIMALLOC] = (const MxSignature[]){
		{ "new_n", .count = 1, .size = 2 },
		{ "new_realloc", .old = 1, .size = 2 },
		{ "new_reallocn", .old = 1, .count = 2, .size = 3 },
		{ "new*", .size = 1 },
		{ "malloc_small", .size = 1 },
		{ "malloc_aligned*", .size = 1 },
		{ "zalloc*", .size = 1 },
		{ "mallocn", .count = 1, .size = 2 },
		{ "calloc_aligned*", .count = 1, .size = 2 },
		{ "realloc_aligned*", .old = 1, .size = 2 },
		{ "rezalloc*", .old = 1, .size = 2 },
		{ "reallocn", .old = 1, .count = 2, .size = 3 },
		{ "recalloc*", .old = 1, .count = 2, .size = 3 },
		{ "aligned_recalloc", .old = 1, .count = 2, .size = 3 },
		{ "aligned_offset_recalloc", .old = 1, .count = 2, .size = 3 },
		{ "free_*", .old = 1 },
		{ "reallocf", .is_opaque = true },
		{ "reallocarr", .is_opaque = true },
		{ "strdup", .makes_string = true },
		{ "strndup", .makes_string = true },
		{ "heap_strdup", .makes_string = true },
		{ "heap_strndup", .makes_string = true },
		{ "heap_mallocn", .count = 2, .size = 3 },
		{ "heap_malloc*", .size = 2 },
		{ "heap_zalloc*", .size = 2 },
		{ "heap_calloc*", .count = 2, .size = 3 },
		{ "heap_reallocf", .is_opaque = true },
		{ "heap_reallocn", .old = 2, .count = 3, .size = 4 },
		{ "heap_realloc*", .old = 2, .size = 3 },
		{ "heap_rezalloc*", .old = 2, .size = 3 },
		{ "heap_recalloc", .old = 2, .count = 3, .size = 4 },
		{ "heap_destroy", .is_opaque = true },
		{ 0 },
	},
	[MX_FAMILY_TBB] = (const MxSignature[]){
		{ "aligned_malloc", .size = 1 },
		{ "aligned_realloc", .old = 1, .size = 2 },
		{ "aligned_free", .old = 1 },
		{ 0 },
	},
};
/* clang-format on */

static const MxSignature *search(const MxSignature *list, const char *name)
{
	for (; list && list->name; list++) {
		size_t same = 0;

		while (name[same] && name[same] == list->name[same])
			same++;
		if (name[same] == list->name[same] || list->name[same] == '*')
			return list;
	}
	return NULL;
}

const MxSignature *mx_signature_find(const char *name, MxFamily *family)
{
	*family = MX_FAMILIES - 1;
	while (strncmp(name, prefixes[*family], strlen(prefixes[*family])) != 0)
		--*family;
	name += strlen(prefixes[*family]);
	return search(own[*family], name)
		       ?: search(*family == MX_FAMILY_OPERATORS ? NULL : common, name);
}
