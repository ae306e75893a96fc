#include "collect/preload/allocators.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "collect/arch/arch.h"
#include "collect/preload/heap.h"
#include "collect/preload/messages.h"
#include "collect/preload/next.h"

/* The tables by which the dynamic loader has linked an object, in its memory. */
typedef struct {
	const struct dl_phdr_info *object;
	Elf64_Sym *symbols;
	size_t symbol_count;
	const char *names;
	struct {
		const Elf64_Rela *entries;
		size_t count;
	} relocations[2];
} LinkTables;

typedef struct {
	uintptr_t function;
	const MxSignature *signature;
} Diversion;

/* Which basic functions an object defines, as a bit for each family. */
typedef struct {
	unsigned allocates, frees;
	bool has_supplier; /* it imports a function that allocates */
} Exports;

/* The loader's lock guards these, but for reading a diversion. */
static Diversion diversions[MX_THUNKS];
static unsigned diversion_count;
static unsigned long long objects_seen;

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

/* Empty if @object, which must outlive the result, has none or is still being loaded. */
static LinkTables link_tables_read(const struct dl_phdr_info *object)
{
	const Elf64_Dyn *entries = find_entries(object);
	const uint32_t *hash = table_of(object, entries, DT_HASH);
	const uint32_t *gnu_hash = table_of(object, entries, DT_GNU_HASH);
	LinkTables dynamic = {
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

/* Copies @size bytes, which lie in one page, into the object, even where it is read-only. */
static bool link_tables_write(const LinkTables *dynamic, void *to, const void *from, size_t size)
{
	uintptr_t page = (uintptr_t)getpagesize();
	void *start = (void *)((uintptr_t)to & -page);
	int protection = protection_at(dynamic->object, (uintptr_t)to, page);

	if (!(protection & PROT_WRITE) && mprotect(start, page, protection | PROT_WRITE) < 0)
		return false;
	memcpy(to, from, size);
	return protection & PROT_WRITE || mprotect(start, page, protection) == 0;
}

uintptr_t mx_thunk_enter(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e,
			 unsigned number)
{
	return mx_heap_call(diversions[number].function, diversions[number].signature,
			    (uintptr_t[]){ 0, a, b, c, d, e });
}

static uintptr_t find_thunk(uintptr_t function, unsigned first)
{
	for (unsigned i = first; i < diversion_count; i++)
		if (diversions[i].function == function)
			return (uintptr_t)mx_thunks[i];
	return 0;
}

static uintptr_t make_thunk(uintptr_t function, const MxSignature *signature)
{
	if (diversion_count == MX_THUNKS)
		return 0;
	diversions[diversion_count] = (Diversion){ function, signature };
	return (uintptr_t)mx_thunks[diversion_count++];
}

static void give_up(void)
{
	mx_message_send_plain(MX_MESSAGE_UNSEEN_FREES, MX_UNSEEN_FOR_GOOD);
}

/* A library that chooses its allocator as it runs may have variables of the same names. */
static bool defines_function(const Elf64_Sym *symbol)
{
	int type = ELF64_ST_TYPE(symbol->st_info);

	return symbol->st_shndx != SHN_UNDEF && (type == STT_FUNC || type == STT_GNU_IFUNC);
}

static Exports list_exports(const LinkTables *dynamic)
{
	Exports exports = { 0 };
	MxFamily family;

	for (size_t i = 1; dynamic->symbols && i < dynamic->symbol_count; i++) {
		const Elf64_Sym *symbol = &dynamic->symbols[i];
		const MxSignature *signature =
			mx_signature_find(dynamic->names + symbol->st_name, &family);

		if (signature && symbol->st_shndx == SHN_UNDEF)
			exports.has_supplier |= signature->size;
		else if (signature && signature->is_basic && defines_function(symbol))
			*(signature->old ? &exports.frees : &exports.allocates) |= 1U << family;
	}
	return exports;
}

/* Operators that get their memory from another object are traced there. */
static unsigned find_families(const LinkTables *dynamic)
{
	Exports exports = list_exports(dynamic);
	unsigned families = exports.allocates & exports.frees;

	return families == 1U << MX_FAMILY_OPERATORS && exports.has_supplier ? 0 : families;
}

static bool divert_symbol(const LinkTables *dynamic, Elf64_Sym *symbol,
			  const MxSignature *signature)
{
	uintptr_t base = dynamic->object->dlpi_addr, function = base + symbol->st_value;
	unsigned char info = ELF64_ST_INFO(ELF64_ST_BIND(symbol->st_info), STT_FUNC);

	if (function - (uintptr_t)mx_thunks < sizeof(mx_thunks))
		return true;
	if (ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC)
		function = ((uintptr_t(*)(void))function)();

	uintptr_t thunk = find_thunk(function, 0) ?: make_thunk(function, signature);

	return thunk &&
	       (symbol->st_info == info ||
		link_tables_write(dynamic, &symbol->st_info, &info, sizeof(info))) &&
	       link_tables_write(dynamic, &symbol->st_value, &(uint64_t){ thunk - base },
				 sizeof(symbol->st_value));
}

static void divert_symbols(const LinkTables *dynamic, unsigned families)
{
	MxFamily family;

	for (size_t i = 1; families && dynamic->symbols && i < dynamic->symbol_count; i++) {
		Elf64_Sym *symbol = &dynamic->symbols[i];
		const MxSignature *signature =
			mx_signature_find(dynamic->names + symbol->st_name, &family);

		if (signature && families >> family & 1 && defines_function(symbol) &&
		    !divert_symbol(dynamic, symbol, signature))
			give_up();
	}
}

static bool is_own(const struct dl_phdr_info *object)
{
	extern const char own_header[] __asm__("__ehdr_start")
		__attribute__((visibility("hidden")));

	return object->dlpi_addr == (uintptr_t)own_header;
}

/* An executable calls its own allocator directly, so only some of its calls could be seen. */
static int examine(struct dl_phdr_info *object, size_t size, void *context)
{
	long long *old_objects = context;

	(void)size;
	if ((*old_objects)-- > 0 || is_own(object))
		return 0;

	LinkTables dynamic = link_tables_read(object);
	unsigned families = find_families(&dynamic);

	if (*object->dlpi_name)
		divert_symbols(&dynamic, families);
	else if (families & ~(1U << MX_FAMILY_STANDARD))
		mx_session.buffer->own_allocators++;
	return 0;
}

/* What is bound already does not look at the symbols again. */
static int rebind(struct dl_phdr_info *object, size_t size, void *context)
{
	LinkTables dynamic = link_tables_read(object);
	const unsigned *first = context;

	(void)size;
	for (int table = 0; table < 2; table++) {
		const Elf64_Rela *entry = dynamic.relocations[table].entries;

		for (size_t i = 0; entry && i < dynamic.relocations[table].count; i++, entry++) {
			uintptr_t *slot = (uintptr_t *)(object->dlpi_addr + entry->r_offset);
			bool is_pointer =
				ELF64_R_SYM(entry->r_info) && entry->r_offset % sizeof(*slot) == 0;
			uintptr_t thunk = is_pointer ? find_thunk(*slot, *first) : 0;

			if (thunk && !link_tables_write(&dynamic, slot, &thunk, sizeof(thunk)))
				give_up();
		}
	}
	return 0;
}

static int count_object(struct dl_phdr_info *object, size_t size, void *context)
{
	(void)object, (void)size;
	++*(long long *)context;
	return 0;
}

/* It runs as a callback for the sake of the lock. New objects are at the end of the list. */
static int divert_new(struct dl_phdr_info *any, size_t size, void *context)
{
	long long old_objects = (long long)(objects_seen - any->dlpi_adds);
	unsigned first = diversion_count;

	(void)size, (void)context;
	if (!old_objects)
		return 1;
	objects_seen = any->dlpi_adds;
	dl_iterate_phdr(count_object, &old_objects);
	dl_iterate_phdr(examine, &old_objects);
	if (diversion_count > first)
		dl_iterate_phdr(rebind, &first);
	return 1;
}

void mx_allocators_divert(void)
{
	int saved = errno;

	if (mx_session_wants(MX_WANT_FREES))
		dl_iterate_phdr(divert_new, NULL);
	errno = saved;
}

/*
 * Each object calls gprof's hook, if there is one, between its relocation and its constructors.
 * Standing in for dlopen() would come too late, and change where that searches.
 */
MX_EXPORT void start_object(void) __asm__("__gmon_start__");

void start_object(void)
{
	mx_allocators_divert();
}
