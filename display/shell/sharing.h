/* Tells the user what a file that is written for others gives away. */
#pragma once

#include <glib.h>

/** Says that the file @name holds text of the sources in the set @paths, if there are any. */
void mx_say_sources_held(const char *name, GHashTable *paths);
