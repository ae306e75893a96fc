/* Puts the clones and split-off parts of a function, such as f.cold, back together. */
#pragma once

#include "display/symbol/symtab.h"

/** The one entry that stands for @entry and for all other pieces of its function. */
const MxSymtabEntry *mx_piece_owner(MxSymtab *symtab, const MxSymtabEntry *entry);
