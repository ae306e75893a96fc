/* Maps a struct to and from a JSON file through a table of its members. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/** The largest JSON file that is read. A command line is at most 6 MiB. */
#define MX_MAX_DOCUMENT_BYTES (16 << 20)

typedef enum {
	MX_MEMBER_INTEGER,          /* int64_t */
	MX_MEMBER_OPTIONAL_INTEGER, /* the same, and 0 if it is missing */
	MX_MEMBER_BOOLEAN,          /* bool */
	MX_MEMBER_STRING,           /* char * */
	MX_MEMBER_STRINGS,          /* char ** */
} MxMemberType;

typedef struct {
	const char *key;     /* NULL after the last */
	const char *section; /* the object that holds it, or NULL for the outermost */
	MxMemberType type;
	size_t offset;
} MxMember;

/** Reads the JSON in the file at @path. Fails if it has a checksum, and that is wrong. */
json_t *mx_document_load(const char *path, GError **error);

/** The same for the @size bytes of @text, which messages call @name. */
json_t *mx_document_parse(const char *name, const char *text, size_t size, GError **error);

/** The text of @document, with a checksum. */
GBytes *mx_document_dump(const json_t *document);

/** Adds the @members of @structure to @document. */
void mx_document_set(json_t *document, const MxMember *members, const void *structure);

/** Fills the @members of @structure with copies. Fails on one that is missing or mistyped. */
bool mx_document_get(const json_t *document, const MxMember *members, void *structure,
		     GError **error);

/** Frees the @members of @structure. */
void mx_document_clear(const MxMember *members, void *structure);
