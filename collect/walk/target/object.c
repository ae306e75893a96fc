#include "collect/walk/target/object.h"

#include <inttypes.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "collect/memory/memory.h"
#include "collect/system/proc.h"
#include "common/elf/image.h"

/* Images of objects that have no file. */
#define MAX_SEGMENTS 32
#define MAX_IMAGE_BYTES (1 << 30)
/* How many pages a linker may put between an object's header and its code, beyond the file's. */
#define MAX_GAP_PAGES 16

#define DELETED " (deleted)"
#define DOTNET_CODE_HEAP "/memfd:doublemapper"
#define IDLE_SWEEPS 20

struct MxMappedObjects {
	GHashTable *by_key;
	MxObjectFunc notice;
	void *context;
};

/* The kernel's vDSO, or NULL if @map is of another one than mx's own. */
static MxImage *memory_image_of_vdso(const MxMapEvent *map)
{
	const Elf64_Ehdr *header = mx_memory_range(getauxval(AT_SYSINFO_EHDR), 0).iov_base;

	/* A 32-bit process has its own vDSO, below 4 GiB. */
	if (!header || map->start <= UINT32_MAX)
		return NULL;
	return mx_image_from_bytes(g_bytes_new(
		header, header->e_shoff + (size_t)header->e_shnum * header->e_shentsize));
}

static bool find_header(MxMemory *memory, const MxMapEvent *map, Elf64_Ehdr *header, uint64_t *at)
{
	*at = map->start - map->offset;
	for (int i = 0; i <= MAX_GAP_PAGES; i++, *at -= getpagesize())
		if (mx_memory_read(memory, *at, header, sizeof(*header)) &&
		    !memcmp(header->e_ident, ELFMAG, SELFMAG))
			return header->e_ident[EI_CLASS] == ELFCLASS64 &&
			       header->e_phnum <= MAX_SEGMENTS;
	return false;
}

/* Whether the process has an ELF header where that of @map's file would be. */
static bool memory_image_has_header(MxMemory *memory, const MxMapEvent *map)
{
	Elf64_Ehdr header;
	uint64_t base;

	return find_header(memory, map, &header, &base);
}

static bool is_kept(const Elf64_Phdr *segment)
{
	return segment->p_type == PT_DYNAMIC ||
	       (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W));
}

/*
 * Rebuilds a deleted file from the process that maps it, or returns NULL. The image has code, CFI
 * and exported names. Writable data, which may hold secrets, is left out. The loader must have
 * mapped all segments.
 */
static MxImage *memory_image_rebuild(MxMemory *memory, const MxMapEvent *map)
{
	Elf64_Ehdr header;
	Elf64_Phdr segments[MAX_SEGMENTS];
	uint64_t base, bias = 0, size = sizeof(header);

	if (!find_header(memory, map, &header, &base) ||
	    !mx_memory_read(memory, base + header.e_phoff, segments,
			    header.e_phnum * sizeof(*segments)))
		return NULL;
	for (const Elf64_Phdr *segment = segments; segment < segments + header.e_phnum; segment++) {
		if (segment->p_offset > MAX_IMAGE_BYTES || segment->p_filesz > MAX_IMAGE_BYTES)
			return NULL;
		if (segment->p_type == PT_LOAD && !segment->p_offset)
			bias = base - segment->p_vaddr;
		if (is_kept(segment))
			size = MAX(size, segment->p_offset + segment->p_filesz);
	}
	g_autofree uint8_t *bytes = g_malloc0(size);

	for (const Elf64_Phdr *segment = segments; segment < segments + header.e_phnum; segment++)
		if (is_kept(segment) &&
		    !mx_memory_read(memory, bias + segment->p_vaddr, bytes + segment->p_offset,
				    segment->p_filesz))
			return NULL;
	header.e_shoff = header.e_shnum = header.e_shstrndx = 0;
	memcpy(bytes, &header, sizeof(header));

	g_autoptr(MxImage) image =
		mx_image_from_bytes(g_bytes_new_take(g_steal_pointer(&bytes), size));

	if (image && map->build_id && !g_str_has_prefix(image->build_id, map->build_id))
		return NULL;
	return g_steal_pointer(&image);
}

static void free_object(void *data)
{
	MxMappedObject *object = data;

	mx_cfi_free(object->cfi);
	mx_image_free(object->image);
	g_clear_pointer(&object->inferred, g_hash_table_unref);
	g_clear_pointer(&object->reaches, g_hash_table_unref);
	g_free(object->path);
	g_free(object->source);
	g_free(object->identity);
	g_free(object);
}

MxMappedObjects *mx_objects_new(MxObjectFunc notice, void *context)
{
	MxMappedObjects objects = {
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_object), notice, context
	};

	return g_memdup2(&objects, sizeof(objects));
}

void mx_objects_free(MxMappedObjects *objects)
{
	g_hash_table_unref(objects->by_key);
	g_free(objects);
}

static gboolean is_idle(G_GNUC_UNUSED void *key, void *value, G_GNUC_UNUSED void *context)
{
	MxMappedObject *object = value;

	return !object->users && ++object->idle_sweeps > IDLE_SWEEPS;
}

void mx_objects_sweep(MxMappedObjects *objects)
{
	g_hash_table_foreach_remove(objects->by_key, is_idle, NULL);
}

static bool is_mapped_file(const MxImage *image, const MxMapEvent *map)
{
	/* Device numbers are left out: stat and the maps disagree on them for btrfs and overlays.
	 */
	return map->build_id ? g_str_has_prefix(image->build_id, map->build_id)
			     : image->status.st_ino == map->inode;
}

static MxImage *open_mapped_file(const char *path, const MxMapEvent *map)
{
	g_autoptr(MxImage) image = mx_image_open(path, NULL);

	return image && is_mapped_file(image, map) ? g_steal_pointer(&image) : NULL;
}

static char *without_deleted(const char *path)
{
	return g_strndup(path,
			 strlen(path) - (g_str_has_suffix(path, DELETED) ? strlen(DELETED) : 0));
}

/* Tries the highest descriptor first, since a program may keep many memfds of one name. */
static MxImage *open_by_descriptor(const char *path, pid_t thread, const MxMapEvent *map)
{
	g_autofree char *directory = g_strdup_printf("/proc/%d/fd", thread);
	g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
	g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
	MxImage *image = NULL;

	for (const char *name; listing && (name = g_dir_read_name(listing));)
		g_ptr_array_add(links, g_build_filename(directory, name, NULL));
	for (guint i = links->len; !image && i-- > 0;) {
		g_autofree char *target = g_file_read_link(links->pdata[i], NULL);
		g_autofree char *file = without_deleted(target ?: "");

		/* The process may have another root. */
		if (g_str_has_suffix(file, path))
			image = open_mapped_file(links->pdata[i], map);
	}
	return image;
}

/*
 * A map is reported while the loader is still at work, and until its last segment is in place the
 * process has the wrong bytes there. But the loader has the file open all that time. So the file is
 * either among the descriptors, or whole in memory once those have been searched.
 */
static MxImage *recover_image(const char *path, MxMemory *memory, const MxMapEvent *map)
{
	/* A JIT's memory is mapped often, and is not worth a search. */
	if (!map->build_id && !memory_image_has_header(memory, map))
		return NULL;
	return open_by_descriptor(path, memory->thread, map) ?: memory_image_rebuild(memory, map);
}

/* The path may by now name another file or none, or mean something else in mx's mount namespace. */
static void find_image(MxMappedObject *object, MxMemory *memory, const MxMapEvent *map)
{
	if (*object->path != '/') {
		object->image = memory_image_of_vdso(map);
		return;
	}

	char *candidates[] = {
		g_strdup(object->path),
		g_strdup_printf("/proc/%d/root%s", memory->thread, object->path),
		g_strdup_printf("/proc/%d/exe", memory->thread),
		mx_proc_map_file(memory->thread, map->start, map->size),
	};

	for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
		g_autofree char *path = candidates[i];

		if (!object->image && (object->image = open_mapped_file(path, map)))
			object->source = g_steal_pointer(&path);
	}
	/* A .NET assembly is no ELF file, and the header of its neighbour must not pass for its
	 * own. */
	if (!object->image && !g_str_has_suffix(object->path, ".dll"))
		object->image = recover_image(object->path, memory, map);
}

static char *identify(const MxImage *image, const char *path)
{
	if (!image || *image->build_id)
		return g_strdup(image ? image->build_id : "");

	g_autofree char *facts =
		g_strdup_printf("%ju %" PRId64 " %zu %s", (uintmax_t)image->status.st_ino,
				mx_image_mtime(image), g_bytes_get_size(image->bytes), path);
	g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, facts, -1);

	return g_strconcat("file-", digest, NULL);
}

static MxMappedObject *load(MxMappedObjects *objects, MxMemory *memory, const MxMapEvent *map,
			    const char *path)
{
	MxMappedObject *object = g_new0(MxMappedObject, 1);

	object->all = objects;
	object->path = g_strdup(path);
	find_image(object, memory, map);
	object->identity = identify(object->image, path);

	char *key = g_strconcat(object->identity, path, NULL);
	MxMappedObject *known = g_hash_table_lookup(objects->by_key, key);

	if (known) {
		g_free(key);
		free_object(object);
		return known;
	}
	g_hash_table_insert(objects->by_key, key, object);
	if (object->image)
		objects->notice(object, objects->context);
	return object;
}

static bool names_object(const char *path)
{
	return !strcmp(path, "[vdso]") ||
	       (*path == '/' && !g_str_has_prefix(path, "//") &&
		!g_str_has_prefix(path, "/dev/zero") && !g_str_has_prefix(path, "/anon_hugepage") &&
		!g_str_has_prefix(path, DOTNET_CODE_HEAP));
}

bool mx_map_may_be_generated(const MxMapEvent *map)
{
	return names_object(map->path) ? g_str_has_prefix(map->path, "/memfd:")
				       : !g_str_has_prefix(map->path, "[v");
}

MxMappedObject *mx_objects_open(MxMappedObjects *objects, MxMemory *memory, const MxMapEvent *map)
{
	if (!names_object(map->path))
		return NULL;

	g_autofree char *path = without_deleted(map->path);
	g_autofree char *key = map->build_id ? g_strconcat(map->build_id, path, NULL) : NULL;
	MxMappedObject *object = key ? g_hash_table_lookup(objects->by_key, key) : NULL;

	if (!object)
		object = load(objects, memory, map, path);
	object->users++;
	object->idle_sweeps = 0;
	return object;
}

void mx_object_mark_sampled(MxMappedObject *object)
{
	object->sampled = true;
	if (object->image)
		object->all->notice(object, object->all->context);
}

const MxCfiRule *mx_object_rule(MxMappedObject *object, uint64_t offset)
{
	if (!object->image)
		return NULL;
	if (!object->cfi)
		object->cfi = mx_cfi_new(object->image, object->source ?: object->path);
	return mx_cfi_find(object->cfi, offset);
}

void mx_object_visit_symbols(const MxMappedObject *object, MxSymbolFunc visit, void *context)
{
	Elf *elf = object->image ? object->image->elf : NULL;
	GElf_Shdr header;
	GElf_Sym symbol;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) ||
		    (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
			continue;

		Elf_Data *data = elf_getdata(section, NULL);

		for (int i = 0; gelf_getsym(data, i, &symbol); i++)
			if (symbol.st_shndx != SHN_UNDEF)
				visit(elf_strptr(elf, header.sh_link, symbol.st_name) ?: "",
				      &symbol, context);
	}
}

typedef struct {
	GHashTable *wanted;
	uint64_t bias;
} Variables;

static void match_variable(const char *name, const GElf_Sym *symbol, void *context)
{
	const Variables *variables = context;
	void *key;

	if (GELF_ST_TYPE(symbol->st_info) == STT_OBJECT &&
	    g_hash_table_lookup_extended(variables->wanted, name, &key, NULL))
		g_hash_table_insert(variables->wanted, key,
				    GSIZE_TO_POINTER(symbol->st_value + variables->bias));
}

void mx_object_find_variables(const MxMappedObject *object, GHashTable *wanted, uint64_t bias)
{
	mx_object_visit_symbols(object, match_variable, &(Variables){ wanted, bias });
}

typedef struct {
	const char *name; /* NULL once it is found */
	GElf_Sym *symbol;
} SymbolSearch;

static void match_name(const char *name, const GElf_Sym *symbol, void *context)
{
	SymbolSearch *search = context;

	if (search->name && g_str_equal(name, search->name)) {
		*search->symbol = *symbol;
		search->name = NULL;
	}
}

bool mx_object_find_symbol(const MxMappedObject *object, const char *name, GElf_Sym *symbol)
{
	SymbolSearch search = { name, symbol };

	mx_object_visit_symbols(object, match_name, &search);
	return !search.name;
}
