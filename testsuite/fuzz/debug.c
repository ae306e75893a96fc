/*
 * The input changes the sections of a program, or of its .dwp package, in which mx looks for more
 * than plain DWARF. Some of its code is then named and walked.
 */
#include "collect/walk/unwind/cfi.h"
#include "display/symbol/module.h"
#include "testsuite/fuzz/damage.h"

#define PLACES 48

typedef struct {
	const char *name;
	GBytes *sound; /* NULL if the material lacks it */
} File;

typedef struct {
	unsigned file;
	size_t offset, size;
} Part;

typedef struct {
	File files[2];
	GArray *parts;
	GElf_Shdr text;
} State;

static void add_parts(State *state, unsigned file)
{
	g_autoptr(MxImage) image = mx_image_from_bytes(g_bytes_ref(state->files[file].sound));
	size_t names;
	GElf_Shdr each;

	elf_getshdrstrndx(image->elf, &names);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
		if (!gelf_getshdr(section, &each) ||
		    !g_regex_match_simple("debug|pclntab|noptrdata|go.module|rodata|text",
					  elf_strptr(image->elf, names, each.sh_name), 0, 0))
			continue;
		/* Headers and indexes come first, and are a small part of a large section. */
		g_array_append_vals(state->parts, &(Part){ file, each.sh_offset, each.sh_size }, 1);
		g_array_append_vals(state->parts,
				    &(Part){ file, each.sh_offset, MIN(each.sh_size, 128) }, 1);
	}
	if (!file)
		mx_image_section(image, ".text", &state->text);
}

static void *start(const char *material)
{
	State *state = g_new(State, 1);

	*state = (State){ .files = { { .name = "program" }, { .name = "program.dwp" } },
			  .parts = g_array_new(FALSE, FALSE, sizeof(Part)) };
	for (unsigned i = 0; i < G_N_ELEMENTS(state->files); i++) {
		g_autofree char *path = g_build_filename(material, state->files[i].name, NULL);
		char *bytes;
		size_t size;

		if (!g_file_get_contents(path, &bytes, &size, NULL))
			continue;
		state->files[i].sound = g_bytes_new_take(bytes, size);
		add_parts(state, i);
	}
	return state;
}

static void write_damaged(const State *state, unsigned file, MxCursor input)
{
	GBytes *sound = state->files[file].sound;
	size_t size = g_bytes_get_size(sound);
	g_autofree uint8_t *bytes = g_memdup2(g_bytes_get_data(sound, NULL), size);
	MxDamage damage;

	while (mx_damage_next(&input, &damage)) {
		Part part = g_array_index(state->parts, Part, damage.group % state->parts->len);

		if (part.file == file)
			mx_damage_bytes(&damage, bytes + part.offset, part.size);
	}
	g_file_set_contents_full(state->files[file].name, (char *)bytes, (gssize)size,
				 G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

static void name(MxModule *module, uint64_t offset)
{
	g_autoptr(GPtrArray) symbols = g_ptr_array_new();
	g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(MxLine));

	g_ptr_array_add(symbols, (void *)mx_module_function(module, offset));
	mx_module_inlined(module, offset, symbols);
	mx_module_lines(module, offset, lines);
	g_assert_cmpuint(lines->len, ==, symbols->len);
	for (guint i = 0; i < symbols->len; i++)
		mx_module_declaration(module, symbols->pdata[i]);
}

static void step(MxCfi *cfi, uint64_t offset, MxCursor input)
{
	MxSnapshot snapshot = { .stack = input.at, .stack_size = mx_cursor_left(&input) };
	MxMemory memory = mx_memory_of_process(0);
	const MxCfiRule *rule = mx_cfi_find(cfi, offset);

	memory.gone = true;
	for (MxRegister number = 0; number < MX_REG_COUNT; number++)
		mx_registers_set(&snapshot.registers, number, MX_MIN_PAGE_BYTES);

	MxStackView stack = mx_snapshot_stack(&snapshot, &memory);

	MxWalk callee = { .registers = snapshot.registers, .stack = &stack }, caller = callee;

	if (rule)
		mx_cfi_apply(rule, &callee, &caller);
}

static void run(void *context, MxCursor input)
{
	const State *state = context;
	g_autofree char *path = g_canonicalize_filename(state->files[0].name, NULL);

	for (unsigned i = 0; i < G_N_ELEMENTS(state->files); i++)
		if (state->files[i].sound)
			write_damaged(state, i, input);

	g_autoptr(MxImage) image = mx_image_open(path, NULL);
	MxObjectRecord object = { .path = path,
				  .build_id = image->build_id,
				  .archive = "",
				  .size = image->status.st_size,
				  .mtime = mx_image_mtime(image) };
	g_autoptr(MxModule) module = mx_module_new(&object, ".");
	g_autoptr(GArray) with_code = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	MxCfi *cfi = mx_cfi_new(image, path);
	MxCursor rest = input;
	uint64_t stride = state->text.sh_size / PLACES;
	uint64_t offset = state->text.sh_offset + mx_fuzz_byte(&rest) * stride / 256;

	mx_module_lines_with_code(module, offset, "", with_code);
	for (int i = 0; i < PLACES; i++, offset += stride) {
		name(module, offset);
		step(cfi, offset, input);
	}
	mx_cfi_free(cfi);
}

const MxFuzzTarget mx_fuzz_debug = { "debug", start, run };
