#include "collect/preload/dynamic.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const Elf64_Dyn *find_entries(const struct dl_phdr_info *object)
{
	struct dl_find_object found;

	for (int i = 0; i < object->dlpi_phnum; i++) {
		void *start = (void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);

		if (object->dlpi_phdr[i].p_type == PT_DYNAMIC && !_dl_find_object(start, &found))
			return start;
	}
	return NULL;
}

static uint64_t value_of(const Elf64_Dyn *entry, Elf64_Sxword tag)
{
	while (entry && entry->d_tag && entry->d_tag != tag)
		entry++;
	return entry && entry->d_tag ? entry->d_un.d_val : 0;
}

/* The loader has added the object's base, unless the entries are read-only. */
static void *table_of(const struct dl_phdr_info *object, const Elf64_Dyn *entries, Elf64_Sxword tag)
{
	uint64_t value = value_of(entries, tag);

	return (void *)(value && value < object->dlpi_addr ? value + object->dlpi_addr : value);
}

/* The last symbol ends the chain of the last bucket that is in use. */
static size_t count_by_gnu_hash(const uint32_t *table)
{
	uint32_t bucket_count = table[0], first = table[1], filter_words = table[2], last = 0;
	const uint32_t *buckets = table + 4 + 2 * (size_t)filter_words;

	for (uint32_t i = 0; i < bucket_count; i++)
		last = buckets[i] > last ? buckets[i] : last;
	if (!last)
		return first;
	while (!(buckets[bucket_count + last - first] & 1))
		last++;
	return last + 1;
}

MxLinkTables mx_link_tables_read(const struct dl_phdr_info *object)
{
	const Elf64_Dyn *entries = find_entries(object);
	const uint32_t *hash = table_of(object, entries, DT_HASH);
	const uint32_t *gnu_hash = table_of(object, entries, DT_GNU_HASH);
	MxLinkTables dynamic = {
		.object = object,
		.symbols = table_of(object, entries, DT_SYMTAB),
		.names = table_of(object, entries, DT_STRTAB),
		.relocations = { { table_of(object, entries, DT_RELA),
				   value_of(entries, DT_RELASZ) / sizeof(Elf64_Rela) },
				 { table_of(object, entries, DT_JMPREL),
				   value_of(entries, DT_PLTRELSZ) / sizeof(Elf64_Rela) } },
	};

	if (hash || gnu_hash)
		dynamic.symbol_count = hash ? hash[1] : count_by_gnu_hash(gnu_hash);
	return dynamic;
}

static int protection_at(const struct dl_phdr_info *object, uintptr_t address, uintptr_t page)
{
	int protection = PROT_READ;

	for (int i = 0; i < object->dlpi_phnum; i++) {
		const Elf64_Phdr *part = &object->dlpi_phdr[i];
		uintptr_t start = object->dlpi_addr + part->p_vaddr, end = start + part->p_memsz;

		if (part->p_type == PT_GNU_RELRO && (start & -page) <= address &&
		    address < (end & -page))
			return PROT_READ;
		if (part->p_type == PT_LOAD && start <= address && address < end)
			protection |= (part->p_flags & PF_W ? PROT_WRITE : 0) |
				      (part->p_flags & PF_X ? PROT_EXEC : 0);
	}
	return protection;
}

bool mx_link_tables_write(const MxLinkTables *dynamic, void *to, const void *from, size_t size)
{
	uintptr_t page = (uintptr_t)getpagesize();
	void *start = (void *)((uintptr_t)to & -page);
	int protection = protection_at(dynamic->object, (uintptr_t)to, page);

	if (!(protection & PROT_WRITE) && mprotect(start, page, protection | PROT_WRITE) < 0)
		return false;
	memcpy(to, from, size);
	return protection & PROT_WRITE || mprotect(start, page, protection) == 0;
}
