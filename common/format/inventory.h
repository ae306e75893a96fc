/*
 * How many bytes the streams of a finished experiment hold. Nothing else tells that a stream was
 * cut between two chunks, or emptied, as a crash of the machine can leave it.
 */
#pragma once

#include <stdint.h>

/** Notes their present size in the experiment at @directory, if there is room. */
void mx_inventory_take(const char *directory);

/** How many bytes they have lost since then. 0 if there is no inventory. */
uint64_t mx_inventory_missing(const char *directory);
