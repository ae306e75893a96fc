/* The input changes the sections and headers of an archived program, whose code is then shown. */
#include "common/elf/image.h"
#include "testsuite/fuzz/damage.h"
#include "testsuite/fuzz/session.h"

typedef struct {
	size_t offset, size;
} Part;

typedef struct {
	MxCodeChoice subject;
	GPtrArray *files;
	GBytes *sound;
	GArray *parts;
} State;

static void add_part(State *state, size_t offset, size_t size)
{
	g_array_append_vals(state->parts, &(Part){ offset, size }, 1);
}

static void *start(const char *material)
{
	State *state = g_new(State, 1);

	mx_code_choice_init(&state->subject, material);
	state->files = mx_code_choice_files(&state->subject, ELFMAG);
	state->sound = mx_code_choice_read(&state->subject, state->files->pdata[0]);
	state->parts = g_array_new(FALSE, FALSE, sizeof(Part));

	g_autoptr(MxImage) image = mx_image_from_bytes(g_bytes_ref(state->sound));
	GElf_Ehdr header;
	GElf_Shdr each;

	gelf_getehdr(image->elf, &header);
	add_part(state, header.e_phoff, header.e_phnum * sizeof(GElf_Phdr));
	add_part(state, header.e_shoff, header.e_shnum * sizeof(GElf_Shdr));
	for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));)
		if (gelf_getshdr(section, &each) && each.sh_type != SHT_NOBITS)
			add_part(state, each.sh_offset, each.sh_size);
	return state;
}

static void run(void *context, MxCursor input)
{
	static const char *const commands[] = { "functions", "lines", "pcs", "disasm work",
						"source work" };
	const State *state = context;
	size_t size = g_bytes_get_size(state->sound);
	uint8_t *bytes = g_memdup2(g_bytes_get_data(state->sound, NULL), size);
	g_autoptr(GBytes) damaged = g_bytes_new_take(bytes, size);
	MxDamage damage;

	while (mx_damage_next(&input, &damage)) {
		Part part = g_array_index(state->parts, Part, damage.group % state->parts->len);

		mx_damage_bytes(&damage, bytes + part.offset, part.size);
	}
	mx_code_choice_write(&state->subject, state->files->pdata[0], damaged);

	g_autoptr(MxShell) shell = mx_session_open(state->subject.path);

	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		mx_shell_run_line(shell, NULL, commands[i]);
}

const MxFuzzTarget mx_fuzz_object = { "object", start, run };
