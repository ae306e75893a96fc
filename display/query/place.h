/*
 * The places in the source at which recorded frames were. A place is known by its index, and is
 * added when it is first asked for. Place 0 is the total.
 */
#pragma once

#include "display/query/analysis.h"

typedef struct {
	uint32_t function;
	uint32_t line; /* 0 if it is not known */
	/**
	 * As recorded: "/src/a.c", "app/util.py", or for Java under its package's directory,
	 * "java/util/Map.java". "" without a line. Equal names are one pointer.
	 */
	const char *file;
} MxPlace;

typedef struct MxPlaces MxPlaces;

/** They belong to @analysis. */
MxPlaces *mx_places(MxAnalysis *analysis);

uint32_t mx_places_count(const MxPlaces *places);

MxPlace mx_place(const MxPlaces *places, uint32_t place);

/** Copies the name of the file. */
uint32_t mx_place_intern(MxPlaces *places, MxPlace place);

/** The same for a @line of the recorded @method, which is @function. */
uint32_t mx_place_in_method(MxPlaces *places, uint32_t function, uint32_t method, uint32_t line);

/** Appends to @found (uint32_t) the place of each of mx_frame_source_functions(), in its order. */
void mx_frame_places(MxPlaces *places, const MxFrame *frame, GArray *found);

/**
 * The stacks of the current view mode with places as items, for mx_query_view(). In user mode, the
 * places of Cython's functions are in its sources, and otherwise in the C that it generated.
 */
MxView *mx_places_view(MxPlaces *places);

/** The same with the other choice for Cython. NULL if no view has shown any such place. */
MxView *mx_places_other_view(MxPlaces *places);

/** The place in Cython's source that the place @index was generated from, or else @index. */
uint32_t mx_place_origin(MxPlaces *places, uint32_t index);

/** Sets *@place to the innermost one that the current view mode shows of the recorded @stack. */
bool mx_places_leaf(MxPlaces *places, uint32_t stack, uint32_t *place, GError **error);

/** Such as `spin, line 12 in "split.c"`, under the current settings. Free with g_free(). */
char *mx_place_name(const MxPlaces *places, uint32_t index);

/** The last part of the name of its file. */
const char *mx_place_file_name(const MxPlace *place);

/** The place that declares the native @function. It has no line for any other. */
MxPlace mx_declaration_place(MxAnalysis *analysis, uint32_t function);
