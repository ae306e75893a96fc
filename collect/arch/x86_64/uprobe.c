/* The kernel passes over some instructions without a word, and may run vector ones wrongly. */
#include "collect/arch/arch.h"

#include <Zydis/Zydis.h>

/* The segments but fs and gs, and lock. */
#define REFUSED_PREFIXES "\x26\x2e\x36\x3e\xf0"

bool mx_arch_can_bear_uprobe(MxCursor code)
{
	ZydisDecoder decoder;
	ZydisDecodedInstruction first;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, NULL, code.at,
							mx_cursor_left(&code), &first)))
		return false;
	for (unsigned i = 0; i < first.raw.prefix_count; i++)
		if (strchr(REFUSED_PREFIXES, first.raw.prefixes[i].value))
			return false;
	return first.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY &&
	       !(first.attributes & ZYDIS_ATTRIB_IS_PRIVILEGED) &&
	       first.meta.category != ZYDIS_CATEGORY_INTERRUPT &&
	       first.meta.category != ZYDIS_CATEGORY_IO;
}
