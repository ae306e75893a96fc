#include "display/model/suggest.h"

#include <string.h>

#define MAX_WORD_BYTES 255
#define MAX_TYPOS 3
#define MIN_PART_BYTES 3

/* From the likeliest. */
enum {
	OTHER_CASE,
	UNQUALIFIED,
	ONE_TYPO,
	PART = ONE_TYPO + MAX_TYPOS,
	UNRELATED,
};

static bool is_same(char a, char b)
{
	return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static unsigned count_typos(const char *word, size_t length, const char *name)
{
	unsigned rows[3][MAX_WORD_BYTES + 1];
	size_t i = 0;

	for (size_t j = 0; j <= length; j++)
		rows[0][j] = j;
	for (; name[i]; i++) {
		const unsigned *above = rows[i % 3], *second = rows[(i + 2) % 3];
		unsigned *row = rows[(i + 1) % 3];

		row[0] = i + 1;
		for (size_t j = 0; j < length; j++) {
			row[j + 1] = MIN(MIN(row[j], above[j + 1]) + 1,
					 above[j] + !is_same(name[i], word[j]));
			if (i && j && is_same(name[i], word[j - 1]) &&
			    is_same(name[i - 1], word[j]))
				row[j + 1] = MIN(row[j + 1], second[j - 1] + 1);
		}
	}
	return rows[i % 3][length];
}

static unsigned rate_typos(const char *word, size_t length, const char *name)
{
	size_t allowed = MIN((length + 1) / 3, MAX_TYPOS), other = strlen(name);

	if (MAX(length, other) - MIN(length, other) > allowed)
		return UNRELATED;

	unsigned typos = count_typos(word, length, name);

	return typos > allowed ? UNRELATED : typos ? ONE_TYPO + typos - 1 : OTHER_CASE;
}

/* What follows the class or namespace. */
static const char *last_part(const char *name)
{
	const char *at = name + strcspn(name, "( ");

	while (at > name && !strchr(".:", at[-1]))
		at--;
	return at;
}

static unsigned rate(const char *word, const char *name)
{
	size_t length = strlen(word);

	if (length > MAX_WORD_BYTES)
		return UNRELATED;

	unsigned whole = rate_typos(word, length, name);
	const char *part = last_part(name);
	g_autofree char *bare = g_strndup(part, strcspn(part, "( "));
	unsigned unqualified = MAX(rate_typos(word, length, bare), UNQUALIFIED);

	if (MIN(whole, unqualified) < UNRELATED)
		return MIN(whole, unqualified);
	return length >= MIN_PART_BYTES && strcasestr(name, word) ? PART : UNRELATED;
}

void mx_suggestions_offer(MxSuggestions *suggestions, const char *name)
{
	unsigned remoteness = name ? rate(suggestions->word, name) : UNRELATED;

	if (remoteness == UNRELATED || (suggestions->count && remoteness > suggestions->remoteness))
		return;
	if (remoteness < suggestions->remoteness)
		suggestions->count = 0;
	suggestions->remoteness = remoteness;
	for (unsigned i = 0; i < suggestions->count; i++)
		if (g_str_equal(suggestions->names[i], name))
			return;
	if (suggestions->count < MX_MAX_SUGGESTIONS)
		suggestions->names[suggestions->count++] = name;
}

void mx_suggestions_append(const MxSuggestions *suggestions, GError **error)
{
	if (!error || !*error || !suggestions->count)
		return;

	GString *message = g_string_new((*error)->message);

	g_string_append(message, "; did you mean ");
	for (unsigned i = 0; i < suggestions->count; i++) {
		if (i)
			g_string_append(message, i + 1 < suggestions->count ? ", " : " or ");
		g_string_append_printf(message, "'%.200s'", suggestions->names[i]);
	}
	g_free((*error)->message);
	(*error)->message = g_string_free(g_string_append_c(message, '?'), FALSE);
}
