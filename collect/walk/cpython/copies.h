/* Pieces of a process's memory, read with as few system calls as can be. */
#pragma once

#include <glib.h>

#include "collect/memory/memory.h"

typedef struct MxCopies MxCopies;

MxCopies *mx_copies_new(MxMemory *memory);
void mx_copies_free(MxCopies *copies);

/** Forgets all pieces. */
void mx_copies_reset(MxCopies *copies);

/** Has the piece read along with the next that is needed. */
void mx_copies_want(MxCopies *copies, uint64_t address, size_t size);

/** When the last read of the process ended. */
int64_t mx_copies_read_until(const MxCopies *copies);

/** Whether a piece that starts at @address has been wanted. */
bool mx_copies_has(const MxCopies *copies, uint64_t address);

/** The bytes of a piece, which last until the next call; or NULL if they can't be read. */
const uint8_t *mx_copies_get(MxCopies *copies, uint64_t address, size_t size);

/** The word at @address, or 0. */
uint64_t mx_copies_word(MxCopies *copies, uint64_t address);
