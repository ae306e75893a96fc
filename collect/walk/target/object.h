/* The files that the recorded processes map as code. One that many map is opened once. */
#pragma once

#include "collect/event/event.h"
#include "collect/walk/unwind/cfi.h"

typedef struct MxMappedObjects MxMappedObjects;

typedef struct {
	MxMappedObjects *all;
	char *path;     /* as the process saw it */
	char *source;   /* where mx found it, if that is a path which lasts */
	char *identity; /* its name in the archive; "" if there is no image */
	MxImage *image; /* NULL if the file that was mapped could not be had */
	MxCfi *cfi;
	GHashTable *inferred, *reaches; /* see inferred.c; NULL until needed */
	bool sampled;
	bool examined;
	MxRuntime runtime; /* that it is the virtual machine of, once it is @examined */
	unsigned users;
	unsigned idle_sweeps;
} MxMappedObject;

/** Told of each object with an image when it is opened, and again when it is first sampled. */
typedef void (*MxObjectFunc)(const MxMappedObject *object, void *context);

MxMappedObjects *mx_objects_new(MxObjectFunc notice, void *context);
void mx_objects_free(MxMappedObjects *objects);

/** Closes the objects that no process has mapped for many calls of this. */
void mx_objects_sweep(MxMappedObjects *objects);

/** The object that @map names, with one more user; NULL if @map is not of a file. */
MxMappedObject *mx_objects_open(MxMappedObjects *objects, MxMemory *memory, const MxMapEvent *map);

/** Whether @map is of the kinds of memory that JITs put code in. */
bool mx_map_may_be_generated(const MxMapEvent *map);

void mx_object_mark_sampled(MxMappedObject *object);

/** The rule for the instruction at @offset in the file, or NULL. */
const MxCfiRule *mx_object_rule(MxMappedObject *object, uint64_t offset);

typedef void (*MxSymbolFunc)(const char *name, const GElf_Sym *symbol, void *context);

/** Calls @visit for each symbol that the image defines. */
void mx_object_visit_symbols(const MxMappedObject *object, MxSymbolFunc visit, void *context);

/** Finds a symbol that the image defines. */
bool mx_object_find_symbol(const MxMappedObject *object, const char *name, GElf_Sym *symbol);

/** Sets the value of each name in @wanted that is a variable of the image to its address + @bias.
 */
void mx_object_find_variables(const MxMappedObject *object, GHashTable *wanted, uint64_t bias);
