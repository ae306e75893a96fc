/*
 * The functions and load objects that reports name, one each however many processes ran them.
 * Both are known by their index. A function is added when a view first shows it.
 */
#pragma once

#include <glib.h>

#include "display/symbol/module.h"

enum {
	MX_OBJECT_NONE, /* holds the pseudo functions */
	MX_OBJECT_KERNEL,
	MX_OBJECT_JAVA,
	MX_OBJECT_GENERATED,
};

typedef struct {
	const char *name;       /* "libc.so.6" */
	const char *path;       /* "" unless it is a file */
	const char *experiment; /* the path of the first that has it, or NULL */
	MxRuntime runtime;
	MxModule *module; /* NULL unless it is a file */
} MxObject;

enum {
	MX_FUNCTION_TOTAL,
	MX_FUNCTION_UNKNOWN,
	MX_FUNCTION_TRUNCATED,
	MX_FUNCTION_UNSAMPLED,
	MX_FUNCTION_FROZEN,
	MX_FUNCTION_JVM_SYSTEM,
	MX_FUNCTION_KERNEL,
	MX_FUNCTION_UNSEEN,
};

typedef enum {
	MX_NAME_LONG,
	MX_NAME_SHORT,
	MX_NAME_MANGLED,
	MX_NAME_FORMS,
} MxNameForm;

typedef struct {
	const char *names[MX_NAME_FORMS]; /* filled by mx_function_name() */
	uint32_t object;
	const MxSymbol *symbol; /* of native code */
	MxMethodRecord *method; /* of a managed language */
} MxFunction;

typedef struct {
	GArray *objects;        /* MxObject */
	GArray *functions;      /* MxFunction */
	uint32_t python_object; /* [Python code], or 0 */

	GStringChunk *strings;
	GHashTable *objects_by_identity;
	GHashTable *by_symbol;
	GHashTable *by_name;
} MxCatalog;

MxCatalog *mx_catalog_new(void);
void mx_catalog_free(MxCatalog *catalog);

/** The object for @record, from the experiment at @experiment, a string that it keeps. */
uint32_t mx_object_intern(MxCatalog *catalog, const MxObjectRecord *record, const char *experiment);

/** Adds [Python code] if it is not there. It has no fixed number, which would shift the files'. */
void mx_catalog_add_python(MxCatalog *catalog);

uint32_t mx_function_of_symbol(MxCatalog *catalog, uint32_t object, const MxSymbol *symbol);

/** The strings of @method must outlive @catalog. */
uint32_t mx_function_of_method(MxCatalog *catalog, const MxMethodRecord *method);

/** The same for Python, once its object is there. Methods with one @long_name are one function. */
uint32_t mx_function_of_python(MxCatalog *catalog, const MxMethodRecord *method,
			       const char *long_name);

/** A function of @object about which only @name is known. */
uint32_t mx_function_of_name(MxCatalog *catalog, uint32_t object, const char *name);

/** The result belongs to @catalog. */
const char *mx_function_name(MxCatalog *catalog, uint32_t function, MxNameForm form);

/** May read DWARF. Returns "" if the file is not known. */
const char *mx_function_source_file(const MxCatalog *catalog, uint32_t function);

/** Valid until a function is added. */
static inline const MxFunction *mx_function(const MxCatalog *catalog, uint32_t function)
{
	return &g_array_index(catalog->functions, MxFunction, function);
}

static inline const MxObject *mx_object(const MxCatalog *catalog, uint32_t object)
{
	return &g_array_index(catalog->objects, MxObject, object);
}
