/* Sends output through $PAGER, or less, once it has proved too long for the terminal. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct MxPager MxPager;

/** NULL if standard output is not a terminal, or the user wants no pager. */
MxPager *mx_pager_new(void);

/** To be written to in place of standard output. It belongs to @pager. */
FILE *mx_pager_file(const MxPager *pager);

/** Whether the user has quit the pager. From then on, writes to its file fail. */
bool mx_pager_was_quit(const MxPager *pager);

/** Shows what is left, and waits until the user has read it. */
void mx_pager_free(MxPager *pager);
