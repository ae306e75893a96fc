#include "common/format/document.h"

#include <libdeflate.h>
#include <stdint.h>

#include "common/base/error.h"
#include "common/base/file.h"

/* The last member has the checksum of the text before it. */
#define SEAL_KEY "crc32"
#define SEAL_START ",\n \"" SEAL_KEY "\": \""
#define SEAL_END "\"\n}\n"
#define SEAL_BYTES (strlen(SEAL_START) + 8 + strlen(SEAL_END))

static char *make_seal(const char *text, size_t length)
{
	return g_strdup_printf(SEAL_START "%08x" SEAL_END, libdeflate_crc32(0, text, length));
}

/* A file that another program has laid out anew ends differently, and is taken as it is. */
static bool is_seal_broken(const char *text, size_t size)
{
	if (size < SEAL_BYTES ||
	    memcmp(text + size - SEAL_BYTES, SEAL_START, strlen(SEAL_START)) != 0)
		return false;

	g_autofree char *seal = make_seal(text, size - SEAL_BYTES);

	return memcmp(text + size - SEAL_BYTES, seal, SEAL_BYTES) != 0;
}

json_t *mx_document_parse(const char *name, const char *text, size_t size, GError **error)
{
	json_error_t problem;
	json_auto_t *document = json_loadb(text ?: "", size, 0, &problem);

	if (!document) {
		mx_fail(error, MX_ERROR_CORRUPT, "%s is damaged: line %d: %s", name, problem.line,
			problem.text);
		return NULL;
	}
	if (text && is_seal_broken(text, size)) {
		mx_fail(error, MX_ERROR_CORRUPT,
			"%s is damaged: its checksum is wrong; to use it as it is, remove its "
			"member '%s'",
			name, SEAL_KEY);
		return NULL;
	}
	json_object_del(document, SEAL_KEY);
	return json_incref(document);
}

json_t *mx_document_load(const char *path, GError **error)
{
	struct stat status;
	mx_autofd int fd = mx_open_regular(path, &status, error);

	if (fd < 0)
		return NULL;
	if (status.st_size > MX_MAX_DOCUMENT_BYTES) {
		mx_fail(error, MX_ERROR_CORRUPT, "%s is larger than the limit of %d MiB", path,
			MX_MAX_DOCUMENT_BYTES >> 20);
		return NULL;
	}
	g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, error);

	return file ? mx_document_parse(path, g_mapped_file_get_contents(file),
					g_mapped_file_get_length(file), error)
		    : NULL;
}

GBytes *mx_document_dump(const json_t *document)
{
	g_autofree char *plain = json_dumps(document, JSON_INDENT(1));
	GString *text = g_string_new(plain);

	if (!json_object_size(document))
		return g_string_free_to_bytes(g_string_append_c(text, '\n'));
	g_string_truncate(text, text->len - strlen("\n}"));

	g_autofree char *seal = make_seal(text->str, text->len);

	return g_string_free_to_bytes(g_string_append(text, seal));
}

static json_t *from_string(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text ?: "", -1);

	return json_string(valid);
}

static json_t *from_member(MxMemberType type, const void *member)
{
	if (type == MX_MEMBER_INTEGER || type == MX_MEMBER_OPTIONAL_INTEGER)
		return json_integer(*(const int64_t *)member);
	if (type == MX_MEMBER_BOOLEAN)
		return json_boolean(*(const bool *)member);
	if (type == MX_MEMBER_STRING)
		return from_string(*(char *const *)member);

	json_t *array = json_array();

	for (char **word = *(char **const *)member; word && *word; word++)
		json_array_append_new(array, from_string(*word));
	return array;
}

void mx_document_set(json_t *document, const MxMember *members, const void *structure)
{
	for (const MxMember *member = members; member->key; member++) {
		json_t *section =
			member->section ? json_object_get(document, member->section) : document;

		if (!section) {
			section = json_object();
			json_object_set_new(document, member->section, section);
		}
		json_object_set_new(
			section, member->key,
			from_member(member->type, (const char *)structure + member->offset));
	}
}

static bool to_member(const json_t *value, MxMemberType type, void *member)
{
	if (type == MX_MEMBER_INTEGER || type == MX_MEMBER_OPTIONAL_INTEGER) {
		*(int64_t *)member = json_integer_value(value);
		return value ? json_is_integer(value) : type == MX_MEMBER_OPTIONAL_INTEGER;
	}
	if (type == MX_MEMBER_BOOLEAN) {
		*(bool *)member = json_is_true(value);
		return json_is_boolean(value);
	}
	if (type == MX_MEMBER_STRING) {
		*(char **)member = g_strdup(json_string_value(value));
		return json_is_string(value);
	}
	char **words = *(char ***)member = g_new0(char *, json_array_size(value) + 1);

	for (size_t i = 0; i < json_array_size(value); i++)
		if (!to_member(json_array_get(value, i), MX_MEMBER_STRING, &words[i]))
			return false;
	return json_is_array(value);
}

bool mx_document_get(const json_t *document, const MxMember *members, void *structure,
		     GError **error)
{
	for (const MxMember *member = members; member->key; member++) {
		const json_t *section =
			member->section ? json_object_get(document, member->section) : document;

		if (!to_member(json_object_get(section, member->key), member->type,
			       (char *)structure + member->offset))
			return mx_fail(error, MX_ERROR_CORRUPT,
				       "'%s' is missing or has a wrong type", member->key);
	}
	return true;
}

void mx_document_clear(const MxMember *members, void *structure)
{
	for (const MxMember *member = members; member->key; member++) {
		void *place = (char *)structure + member->offset;

		if (member->type == MX_MEMBER_STRING)
			g_clear_pointer((char **)place, g_free);
		else if (member->type == MX_MEMBER_STRINGS)
			g_clear_pointer((char ***)place, g_strfreev);
	}
}
