#include "display/symbol/java.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define LAMBDA "$$Lambda"
#define SURROGATE_BYTES 3

static const struct {
	char code;
	const char *name;
} primitives[] = {
	{ 'B', "byte" }, { 'C', "char" }, { 'D', "double" }, { 'F', "float" },
	{ 'I', "int" },  { 'J', "long" }, { 'S', "short" },  { 'Z', "boolean" },
};

/* The ten bits of a surrogate whose second byte starts with @kind, or -1. */
static int surrogate_at(const char *text, unsigned kind)
{
	const unsigned char *bytes = (const unsigned char *)text;

	if (bytes[0] != 0xed || (bytes[1] & 0xf0) != kind || (bytes[2] & 0xc0) != 0x80)
		return -1;
	return (bytes[1] & 0x0f) << 6 | (bytes[2] & 0x3f);
}

/* The JVM encodes the halves of a surrogate pair one by one, and NUL in two bytes. */
static char *to_utf8(const char *text)
{
	GString *out = g_string_sized_new(strlen(text));

	while (*text) {
		int high = surrogate_at(text, 0xa0);
		int low = high < 0 ? -1 : surrogate_at(text + SURROGATE_BYTES, 0xb0);

		if (low >= 0) {
			g_string_append_unichar(out, 0x10000 + (high << 10 | low));
			text += SURROGATE_BYTES + SURROGATE_BYTES;
		} else if (high >= 0 || surrogate_at(text, 0xb0) >= 0) {
			g_string_append(out, "\uFFFD");
			text += SURROGATE_BYTES;
		} else if (text[0] == '\xc0' && text[1] == '\x80') {
			g_string_append(out, "\\0");
			text += 2;
		} else {
			g_string_append_c(out, *text++);
		}
	}
	return g_string_free(out, FALSE);
}

/* Cuts a final @prefix and the @digits after it, of which there must be one. */
static bool cut_number(char *name, const char *prefix, const char *digits)
{
	char *start = g_strrstr(name, prefix);

	if (!start || start == name)
		return false;

	const char *number = start + strlen(prefix);

	if (!*number || number[strspn(number, digits)])
		return false;
	*start = '\0';
	return true;
}

/* A hidden class ends in its address, or on JDK 8 its hash; a lambda is also numbered until 21. */
static void append_class(GString *out, const char *text, size_t length)
{
	static const char hexadecimal[] = G_CSET_DIGITS "abcdef";
	g_autofree char *name = g_strndup(text, length);

	if (!cut_number(name, "+0x", hexadecimal) && !cut_number(name, "/0x", hexadecimal))
		cut_number(name, "/", G_CSET_DIGITS);

	char *lambda = g_strrstr(name, LAMBDA "$");

	if (lambda && !strchr(lambda + strlen(LAMBDA "$"), '$'))
		cut_number(lambda, "$", G_CSET_DIGITS);
	g_string_append(out, g_strdelimit(name, "/", '.'));
}

/* Returns what follows the type at @descriptor, or NULL if there is none. */
static const char *append_type(GString *out, const char *descriptor)
{
	size_t dimensions = strspn(descriptor, "[");
	const char *element = descriptor + dimensions, *last = NULL;

	if (*element == 'L' && (last = strchr(element, ';')))
		append_class(out, element + 1, last - element - 1);
	for (size_t i = 0; !last && i < G_N_ELEMENTS(primitives); i++) {
		if (primitives[i].code == *element) {
			g_string_append(out, primitives[i].name);
			last = element;
		}
	}
	while (dimensions--)
		g_string_append(out, "[]");
	return last ? last + 1 : NULL;
}

/* NULL if @signature is malformed. */
static char *spell_parameters(const char *signature)
{
	GString *out = g_string_new("(");
	const char *at = *signature == '(' ? signature + 1 : NULL;

	while (at && *at != ')') {
		if (at > signature + 1)
			g_string_append(out, ", ");
		at = append_type(out, at);
	}
	return g_string_free(g_string_append_c(out, ')'), !at);
}

static char *spell(const MxMethodRecord *method, const char *parameters)
{
	g_autoptr(GString) name = g_string_new(NULL);

	append_class(name, method->holder, strlen(method->holder));
	if (name->len)
		g_string_append_c(name, '.');
	g_string_append(name, method->name);
	g_string_append(name, parameters);
	return to_utf8(name->str);
}

char *mx_java_short_name(const MxMethodRecord *method)
{
	return spell(method, "");
}

char *mx_java_long_name(const MxMethodRecord *method)
{
	g_autofree char *parameters = spell_parameters(method->signature);

	return spell(method, parameters ?: method->signature);
}

char *mx_java_mangled_name(const MxMethodRecord *method)
{
	return spell(method, method->signature);
}
