/* The tables by which the dynamic loader has linked an object, in its memory. */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
	const struct dl_phdr_info *object;
	Elf64_Sym *symbols;
	size_t symbol_count;
	const char *names;
	struct {
		const Elf64_Rela *entries;
		size_t count;
	} relocations[2];
} MxLinkTables;

/** Empty if @object, which must outlive the result, has none or is still being loaded. */
MxLinkTables mx_link_tables_read(const struct dl_phdr_info *object);

/** Copies @size bytes, which lie in one page, into the object, even where it is read-only. */
bool mx_link_tables_write(const MxLinkTables *dynamic, void *to, const void *from, size_t size);
