/* Reads the text of /proc/PID/maps, in which a program chooses the paths. */
#pragma once

#include "collect/event/event.h"

/** Whether the mapping of @line is executable. Most are not, and this is quicker than parsing. */
bool mx_maps_is_code(const char *line);

/** The path of @map points into @line. */
bool mx_maps_parse(const char *line, MxMapEvent *map);

/**
 * Reports, as like @event, the executable mappings in @maps, the text of /proc/PID/maps, which it
 * takes apart. Those in *@known, which may be NULL, are left out, and *@known becomes these.
 */
void mx_maps_report(MxEvent event, char *maps, GHashTable **known, MxEventFunc handle,
		    void *context);
