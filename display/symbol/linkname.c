#include "display/symbol/linkname.h"

#include <glib.h>
#include <string.h>

typedef struct {
	const char *text;
	bool needs_number;
	bool is_piece; /* the others tell static functions of one name apart */
	bool is_cold;
	bool needs_mangling; /* it is a likely name for a method where names have dots */
} Suffix;

static const Suffix suffixes[] = {
	{ ".cold", .is_piece = true, .is_cold = true },
	{ ".localalias", .is_piece = true },
	{ ".eh", .is_piece = true, .is_cold = true },
	{ ".__part", .needs_number = true, .is_piece = true },
	{ ".part", .needs_number = true, .is_piece = true },
	{ ".isra", .needs_number = true, .is_piece = true },
	{ ".constprop", .needs_number = true, .is_piece = true },
	{ ".specialized", .needs_number = true, .is_piece = true },
	{ ".argelim", .is_piece = true },
	{ ".argprom", .is_piece = true },
	{ ".memprof", .needs_number = true, .is_piece = true },
	{ ".cfi", .is_piece = true },
	{ ".resume", .is_piece = true, .needs_mangling = true },
	{ ".destroy", .is_piece = true, .needs_mangling = true },
	{ ".cleanup", .is_piece = true, .needs_mangling = true },
	{ ".lto_priv", .needs_number = true },
	{ ".llvm", .needs_number = true },
	{ ".__uniq", .needs_number = true },
};

static size_t without_number(const char *name, size_t length)
{
	size_t end = length;

	while (end && g_ascii_isdigit(name[end - 1]))
		end--;
	return end && end < length && name[end - 1] == '.' ? end - 1 : length;
}

/* From the end, since Rust and Go have dots inside names. */
static const Suffix *remove_suffix(const char *name, size_t *length)
{
	size_t end = without_number(name, *length);

	for (const Suffix *suffix = suffixes; suffix < suffixes + G_N_ELEMENTS(suffixes);
	     suffix++) {
		size_t size = strlen(suffix->text);

		if ((end < *length || !suffix->needs_number) && end > size &&
		    !memcmp(name + end - size, suffix->text, size) &&
		    (!suffix->needs_mangling || mx_link_name_is_mangled(name))) {
			*length = end - size;
			return suffix;
		}
	}
	return NULL;
}

MxLinkName mx_link_name_parse(const char *name)
{
	MxLinkName parsed = { .length = strchrnul(name, '@') - name };

	if (!memchr(name, '.', parsed.length))
		return parsed;
	for (const Suffix *suffix; (suffix = remove_suffix(name, &parsed.length));) {
		parsed.is_piece |= suffix->is_piece;
		parsed.is_cold |= suffix->is_cold;
	}
	return parsed;
}

bool mx_link_name_is_mangled(const char *name)
{
	return g_str_has_prefix(name, "_Z") || g_str_has_prefix(name, "_R");
}

bool mx_link_name_is_unique(const char *name)
{
	if (!mx_link_name_is_mangled(name) || strstr(name, "_GLOBAL__N_"))
		return false;

	/* An L before the last part of a C++ name, as in _ZL1fv or _ZN2nsL1fEv, means static. */
	const char *at = name + strspn(name, "_ZN");

	while (g_ascii_isdigit(*at)) {
		char *identifier;
		guint64 length = g_ascii_strtoull(at, &identifier, 10);

		at = identifier + strnlen(identifier, length);
	}
	return *at != 'L';
}
