#include "collect/walk/hotspot/flags.h"

#include <sys/stat.h>

#include "collect/system/proc.h"

#define FIRST_WITH_ARCHIVE 12
#define DEBUG_INFO "DebugNonSafepoints"
#define ORIGIN_MASK 15 /* 0 is the default */
#define MAX_TABLE_BYTES (1 << 20)
#define MAX_TEXT_BYTES 1024

/* Those that bear on warming up. Each version has some, and numbers have 32 bits or more. */
static const struct {
	const char *name;
	enum {
		SWITCH,
		NUMBER,
		TEXT,
		/* The JVM's arguments are not always passed on with an experiment, so of these: */
		GIVEN,  /* only that it is set */
		ARCHIVE /* only the file's name */
	} type;
} recorded[] = {
	{ "UseCompiler", SWITCH },
	{ "UseInterpreter", SWITCH },
	{ "TieredCompilation", SWITCH },
	{ "BackgroundCompilation", SWITCH },
	{ "UseOnStackReplacement", SWITCH },
	{ "DontCompileHugeMethods", SWITCH },
	{ "Inline", SWITCH },
	{ "TieredStopAtLevel", NUMBER },
	{ "CICompilerCount", NUMBER },
	{ "MaxInlineSize", NUMBER },
	{ "FreqInlineSize", NUMBER },
	{ "InlineSmallCode", NUMBER },
	{ "MaxInlineLevel", NUMBER },
	{ "CompilationMode", TEXT },
	{ "CompileCommand", GIVEN },
	{ "CompileOnly", GIVEN },
	{ "SharedArchiveFile", ARCHIVE },
	{ "AOTCache", ARCHIVE },
};

/* The addresses of the flags' entries, by their names. */
static GHashTable *list_flags(const MxVm *vm)
{
	const MxVmStructs *structs = &vm->structs;
	uint64_t table = mx_vm_read(structs, MX_VM_FLAGS, 0),
		 stride = mx_vm_where(structs, MX_VM_FLAG_SIZE);
	size_t size = MIN(mx_vm_read(structs, MX_VM_FLAG_COUNT, 0) * stride, MAX_TABLE_BYTES);
	g_autofree uint8_t *bytes = g_malloc(size + 1);
	MxCursor rest = mx_cursor(bytes, mx_memory_read_some(structs->memory, table, bytes, size)),
		 entry;
	GHashTable *flags = g_hash_table_new(g_str_hash, g_str_equal);

	while (stride && mx_cursor_take(&rest, stride, &entry)) {
		const char *name =
			mx_vm_constant_string(structs, mx_vm_get(structs, MX_VM_FLAG_NAME, entry));

		if (name)
			g_hash_table_insert(flags, (char *)name,
					    GSIZE_TO_POINTER(table + (entry.at - bytes)));
	}
	return flags;
}

/* The address of the flag's entry, or 0. */
static uint64_t find_flag(const MxVm *vm, const char *name)
{
	return GPOINTER_TO_SIZE(g_hash_table_lookup(vm->flags, name));
}

static bool is_on(const MxVm *vm, uint64_t entry)
{
	uint8_t value;

	return entry &&
	       mx_memory_read(vm->structs.memory,
			      mx_vm_read(&vm->structs, MX_VM_FLAG_ADDRESS, entry), &value, 1) &&
	       value;
}

static bool set(const MxVm *vm, uint64_t entry, uint8_t value)
{
	MxMemory *memory = vm->structs.memory;

	return entry && memory->write(memory, mx_vm_read(&vm->structs, MX_VM_FLAG_ADDRESS, entry),
				      &value, 1);
}

bool mx_vm_flag(const MxVm *vm, const char *name)
{
	return is_on(vm, find_flag(vm, name));
}

/* False if this JVM has no such flag, or it has no text. */
static bool read_value(const MxVm *vm, size_t index, char *text)
{
	MxMemory *memory = vm->structs.memory;
	uint64_t entry = find_flag(vm, recorded[index].name);
	uint64_t word =
		entry ? mx_memory_word(memory, mx_vm_read(&vm->structs, MX_VM_FLAG_ADDRESS, entry))
		      : 0;

	if (recorded[index].type >= TEXT)
		mx_memory_string(memory, word, text, MAX_TEXT_BYTES);
	else
		g_snprintf(text, MAX_TEXT_BYTES, "%d",
			   recorded[index].type == SWITCH ? (uint8_t)word != 0 : (int32_t)word);
	return entry && *text && !memory->gone;
}

/* The JVM goes on without a word if an archive is missing, or was made for another class path. */
static void record_archive(MxVm *vm, const char *given)
{
	pid_t pid = vm->structs.memory->pid;
	g_autofree char *maps = mx_proc_read(pid, "maps", NULL);
	/* Of a base archive and one on top of it, the second is the program's. */
	const char *last = given ? strrchr(given, ':') : NULL, *wanted = last ? last + 1 : given;
	/* An overlay may show another inode in the maps, and a link another path. */
	g_autofree char *ending = wanted ? g_strdup_printf(" %s\n", wanted) : g_strdup(".jsa\n");
	g_autofree char *path = g_strdup_printf(
		"/proc/%d/%s/%s", pid, wanted && *wanted == '/' ? "root" : "cwd", wanted ?: "");
	struct stat status;
	g_autofree char *inode = wanted && stat(path, &status) == 0
					 ? g_strdup_printf(" %ju ", (uintmax_t)status.st_ino)
					 : NULL;

	if (maps && *maps && (given || vm->version >= FIRST_WITH_ARCHIVE))
		mx_jitmap_add_option(vm->target->jitmap, MX_OPTION_ARCHIVE_USED,
				     strstr(maps, ending) || (inode && strstr(maps, inode)) ? "1"
											    : "0");
}

void mx_vm_read_flags(MxVm *vm)
{
	g_autofree char *archive = NULL;
	char text[MAX_TEXT_BYTES];

	vm->flags = list_flags(vm);
	for (size_t i = 0; i < G_N_ELEMENTS(recorded); i++) {
		if (!read_value(vm, i, text))
			continue;

		g_autofree char *name = g_path_get_basename(text);

		mx_jitmap_add_option(vm->target->jitmap, recorded[i].name,
				     recorded[i].type == GIVEN ? "1" : name);
		if (!archive && recorded[i].type == ARCHIVE)
			archive = g_strdup(text);
	}
	record_archive(vm, archive);
}

void mx_vm_ask_for_debug_info(MxVm *vm)
{
	uint64_t entry = find_flag(vm, DEBUG_INFO);
	const char *outcome = "could not be set, so inlined leaves are coarse";

	if (is_on(vm, entry)) {
		outcome = "was on already";
	} else if (entry && mx_vm_read(&vm->structs, MX_VM_FLAG_ORIGIN, entry) & ORIGIN_MASK) {
		outcome = "is left off, as the JVM was told, so inlined leaves are coarse";
	} else if (set(vm, entry, true)) {
		outcome = "is turned on by mx for the code compiled while it records";
		vm->changed_flag = entry;
	}
	mx_target_note(vm->target, DEBUG_INFO " %s", outcome);
}

void mx_vm_restore_flags(MxVm *vm)
{
	/* Finding it again shows that this is still the same JVM. */
	g_autoptr(GHashTable) now = vm->changed_flag ? list_flags(vm) : NULL;

	if (now && g_hash_table_lookup(now, DEBUG_INFO) == GSIZE_TO_POINTER(vm->changed_flag))
		set(vm, vm->changed_flag, false);
	g_clear_pointer(&vm->flags, g_hash_table_unref);
}
