/*
 * Text that a program has copied to other memory at the same address, as for huge pages. Its file
 * is the one that was mapped there before. For what moved before mx looked, it is one of the
 * neighbours in /proc/PID/maps, which is read once.
 */
#pragma once

#include "collect/walk/target/target.h"

/** If the code at @address is such a copy, makes @text its file's mapping, with a use of that. */
bool mx_moved_text_find(MxTarget *target, uint64_t address, MxMapping *text);
