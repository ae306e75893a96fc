/* usage: fuzz [LIBFUZZER OPTION]... --target=NAME [--material=PATH] CORPUS|INPUT... */
#include <stdio.h>
#include <stdlib.h>

#include "testsuite/fuzz/target.h"

#define TARGETS(ROW)                                                                               \
	ROW(stream)                                                                                \
	ROW(records)                                                                               \
	ROW(documents)                                                                             \
	ROW(platform)                                                                              \
	ROW(object)                                                                                \
	ROW(debug)                                                                                 \
	ROW(packed)                                                                                \
	ROW(machine)                                                                               \
	ROW(maps)                                                                                  \
	ROW(filter)                                                                                \
	ROW(formula)                                                                               \
	ROW(script)                                                                                \
	ROW(names)                                                                                 \
	ROW(jitdump)                                                                               \
	ROW(perfmap)                                                                               \
	ROW(inlining)                                                                              \
	ROW(smap)                                                                                  \
	ROW(cfi)                                                                                   \
	ROW(walker)

#define DECLARE(name) extern const MxFuzzTarget mx_fuzz_##name;
#define POINT(name) &mx_fuzz_##name,

TARGETS(DECLARE)

static const MxFuzzTarget *const targets[] = { TARGETS(POINT) };

/* libFuzzer passes no context from the one of its calls to the other. */
static const MxFuzzTarget *chosen;
static void *state;

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const char *find_option(char **words, const char *prefix)
{
	while (*words && !g_str_has_prefix(*words, prefix))
		words++;
	return *words ? *words + strlen(prefix) : "";
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED const int *argc, char ***argv)
{
	const char *name = find_option(*argv, "--target=");

	for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
		if (g_str_equal(targets[i]->name, name))
			chosen = targets[i];
	if (!chosen) {
		fprintf(stderr, "fuzz: there is no target '%s'\n", name);
		exit(2);
	}
	state = chosen->start ? chosen->start(find_option(*argv, "--material=")) : NULL;
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	chosen->run(state, mx_cursor(bytes, size));
	return 0;
}
