/* The input changes values in the JSON files of an experiment, and chooses reports on it. */
#include "common/format/document.h"
#include "testsuite/fuzz/damage.h"
#include "testsuite/fuzz/session.h"

typedef struct {
	MxCodeChoice subject;
	GPtrArray *files;
} State;

static void *start(const char *material)
{
	State *state = g_new(State, 1);

	mx_code_choice_init(&state->subject, material);
	state->files = mx_code_choice_files(&state->subject, "{");
	return state;
}

static json_t *new_value(const MxDamage *damage, const json_t *old)
{
	if (json_is_integer(old))
		return json_integer(
			(json_int_t)mx_damage_number(damage, json_integer_value(old), 1));
	if (json_is_string(old)) {
		g_autofree char *text = mx_damage_text(damage, json_string_value(old), "uint");

		return json_string(text) ?: json_string("count");
	}
	return json_is_boolean(old) ? json_boolean(json_is_false(old)) : json_array();
}

/* @route chooses a member at each level. */
static void change(json_t *parent, uint64_t route, const MxDamage *damage)
{
	size_t size = json_array_size(parent) + json_object_size(parent), index = route % size;
	void *member = json_object_iter(parent);

	for (size_t i = 0; member && i < index; i++)
		member = json_object_iter_next(parent, member);

	json_t *old = member ? json_object_iter_value(member) : json_array_get(parent, index);

	if (json_array_size(old) + json_object_size(old) && route / size % 16)
		change(old, route / size / 3, damage);
	else if (damage->form % 16 == 15 && member)
		json_object_del(parent, json_object_iter_key(member));
	else if (damage->form % 16 == 15)
		json_array_remove(parent, index);
	else if (member)
		json_object_iter_set_new(parent, member, new_value(damage, old));
	else
		json_array_set_new(parent, index, new_value(damage, old));
}

static void run(void *context, MxCursor input)
{
	const State *state = context;
	MxCursor choices;
	MxDamage damage;

	if (!mx_cursor_take(&input, MX_SESSION_CHOICES, &choices))
		return;

	/* The manifest is first, and has most that can be wrong. */
	uint8_t choice = mx_fuzz_byte(&choices);
	const char *file = state->files->pdata[choice % 4 ? 0 : choice / 4 % state->files->len];
	g_autoptr(GBytes) sound = mx_code_choice_read(&state->subject, file);
	json_auto_t *document = json_loads(g_bytes_get_data(sound, NULL), 0, NULL);

	while (json_object_size(document) && mx_damage_next(&input, &damage))
		change(document,
		       (uint64_t)damage.place << 32 | (uint64_t)damage.item << 16 | damage.group,
		       &damage);

	g_autoptr(GBytes) damaged = mx_document_dump(document);

	mx_code_choice_write(&state->subject, file, damaged);
	mx_code_choice_report(&state->subject, choices);
	mx_code_choice_write(&state->subject, file, sound);
}

const MxFuzzTarget mx_fuzz_documents = { "documents", start, run };
