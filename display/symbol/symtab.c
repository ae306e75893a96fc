#include "display/symbol/symtab.h"

#include "display/symbol/linkname.h"

#define GLIBC_INTERNAL "__GI_"

struct MxSymtab {
	GArray *entries;
	MxRanges *ranges; /* values index the entries */
	/* A hash table of names, made on first use. It links entries by their index plus one. */
	uint32_t *buckets;
	uint32_t *next;
};

static MxSymtabEntry *entry_at(const MxSymtab *symtab, uint64_t index)
{
	return &g_array_index(symtab->entries, MxSymtabEntry, index);
}

static bool is_code(const GElf_Sym *symbol)
{
	int type = GELF_ST_TYPE(symbol->st_info);
	/* Assembly routines often have no type; their local labels are no functions. */
	bool is_routine = type == STT_NOTYPE &&
			  (symbol->st_size || GELF_ST_BIND(symbol->st_info) != STB_LOCAL);

	return (type == STT_FUNC || type == STT_GNU_IFUNC || is_routine) && symbol->st_name &&
	       symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS;
}

static void add_entry(MxSymtab *symtab, MxSymtabEntry entry)
{
	mx_ranges_add(symtab->ranges, entry.address, entry.address + entry.size,
		      symtab->entries->len);
	g_array_append_val(symtab->entries, entry);
}

static void add_table(MxSymtab *symtab, Elf_Data *symbols, const Elf_Data *strings, bool is_dynamic)
{
	uint32_t unit = 0;
	GElf_Sym symbol;

	for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
		/* Globals that the linker made local stay hidden, or follow a nameless file. */
		if (GELF_ST_TYPE(symbol.st_info) == STT_FILE)
			unit = *mx_string_at(strings, symbol.st_name) ? i : 0;
		if (!is_code(&symbol))
			continue;

		bool is_static = GELF_ST_BIND(symbol.st_info) == STB_LOCAL &&
				 GELF_ST_VISIBILITY(symbol.st_other) == STV_DEFAULT;
		MxSymtabEntry entry = {
			.name = mx_string_at(strings, symbol.st_name),
			.address = symbol.st_value,
			.size = symbol.st_size,
			.unit = is_static ? unit : 0,
			.binding = GELF_ST_BIND(symbol.st_info),
			.is_dynamic = is_dynamic,
		};

		add_entry(symtab, entry);
	}
}

static void add_go_table(MxSymtab *symtab, const MxGoTable *go)
{
	MxGoFunction function;

	for (uint32_t i = 0; i < go->count; i++)
		if (mx_go_function(go, i, &function))
			add_entry(symtab,
				  (MxSymtabEntry){ .name = function.name,
						   .address = function.entry,
						   .size = mx_go_function_size(go, &function),
						   .is_go = true });
}

MxSymtab *mx_symtab_new(const MxImage *image, const MxDynamic *dynamic, const MxGoTable *go)
{
	MxSymtab *symtab = g_new0(MxSymtab, 1);
	GElf_Shdr header;
	Elf_Scn *section = mx_image_section(image, ".symtab", &header);

	symtab->entries = g_array_new(FALSE, FALSE, sizeof(MxSymtabEntry));
	symtab->ranges = mx_ranges_new();
	if (section)
		add_table(symtab, elf_getdata(section, NULL),
			  elf_getdata(elf_getscn(image->elf, header.sh_link), NULL), false);
	add_table(symtab, dynamic->symbols, dynamic->strings, true);
	add_go_table(symtab, go);
	mx_ranges_sort(symtab->ranges);
	return symtab;
}

void mx_symtab_free(MxSymtab *symtab)
{
	if (!symtab)
		return;
	g_array_unref(symtab->entries);
	g_array_unref(symtab->ranges);
	g_free(symtab->buckets);
	g_free(symtab->next);
	g_free(symtab);
}

const MxRanges *mx_symtab_ranges(const MxSymtab *symtab)
{
	return symtab->ranges;
}

/* Underscores count before weakness: the C library's public names are weak aliases of __names. */
static bool is_better_alias(const MxSymtabEntry *a, const MxSymtabEntry *b)
{
	MxLinkName a_name = mx_link_name_parse(a->name), b_name = mx_link_name_parse(b->name);
	const size_t faults[][2] = {
		{ !a->is_go, !b->is_go }, /* so that stripping changes no name */
		{ !a->size, !b->size },
		{ a_name.is_piece, b_name.is_piece },
		{ a->binding == STB_LOCAL, b->binding == STB_LOCAL },
		{ g_str_has_prefix(a->name, GLIBC_INTERNAL),
		  g_str_has_prefix(b->name, GLIBC_INTERNAL) },
		{ strspn(a->name, "_"), strspn(b->name, "_") },
		{ a->binding == STB_WEAK, b->binding == STB_WEAK },
		{ a_name.length, b_name.length },
		{ a->is_dynamic, b->is_dynamic },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
		if (faults[i][0] != faults[i][1])
			return faults[i][0] < faults[i][1];
	return strcmp(a->name, b->name) < 0;
}

const MxSymtabEntry *mx_symtab_at(const MxSymtab *symtab, uint64_t address)
{
	const MxSymtabEntry *best = NULL;

	for (guint i = mx_ranges_count_up_to(symtab->ranges, address); i--;) {
		const MxSymtabEntry *alias =
			entry_at(symtab, mx_ranges_at(symtab->ranges, i)->value);

		if (alias->address != address)
			break;
		if (*alias->name && (!best || is_better_alias(alias, best)))
			best = alias;
	}
	return best;
}

const MxSymtabEntry *mx_symtab_covering(const MxSymtab *symtab, uint64_t address)
{
	const MxRange *range = mx_ranges_find(symtab->ranges, address);

	return range ? mx_symtab_at(symtab, range->start) : NULL;
}

/* Takes eight bytes a step, which suits the long names of C++. */
static uint32_t *bucket_of(const MxSymtab *symtab, const char *name, size_t length)
{
	MxCursor bytes = mx_cursor(name, length);
	uint64_t hash = 0, word;

	while (mx_cursor_copy(&bytes, &word, sizeof(word)))
		hash = (hash ^ word ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15);
	for (; bytes.at < bytes.end; bytes.at++)
		hash = hash * 33 + *bytes.at;
	return &symtab->buckets[hash % (symtab->entries->len + 1)];
}

static void index_names(MxSymtab *symtab)
{
	symtab->buckets = g_new0(uint32_t, symtab->entries->len + 1);
	symtab->next = g_new(uint32_t, symtab->entries->len + 1);
	for (guint link = symtab->entries->len; link; link--) {
		const char *name = entry_at(symtab, link - 1)->name;
		uint32_t *bucket = bucket_of(symtab, name, mx_link_name_parse(name).length);

		symtab->next[link] = *bucket;
		*bucket = link;
	}
}

GPtrArray *mx_symtab_named(MxSymtab *symtab, const char *name)
{
	GPtrArray *found = g_ptr_array_new();
	size_t length = mx_link_name_parse(name).length;

	if (!symtab->buckets)
		index_names(symtab);
	for (uint32_t link = *bucket_of(symtab, name, length); link; link = symtab->next[link]) {
		MxSymtabEntry *entry = entry_at(symtab, link - 1);

		if (!strncmp(entry->name, name, length) &&
		    mx_link_name_parse(entry->name).length == length)
			g_ptr_array_add(found, entry);
	}
	return found;
}

const MxSymtabEntry *mx_symtab_go_function(MxSymtab *symtab, const char *name)
{
	g_autoptr(GPtrArray) namesakes = mx_symtab_named(symtab, name);
	const MxSymtabEntry *largest = NULL;

	for (guint i = 0; i < namesakes->len; i++) {
		const MxSymtabEntry *entry = namesakes->pdata[i];

		if (entry->is_go && !strcmp(entry->name, name) &&
		    (!largest || entry->size > largest->size))
			largest = entry;
	}
	return largest;
}
