/* Hints to the kernel about large arrays, whose pages otherwise cost more than their contents. */
#pragma once

#include <stddef.h>

/** Asks for huge pages for @block, which is from malloc(), if it is large. Returns it. */
void *mx_pages_make_huge(void *block);

/** Has the pages of @size bytes made at once, which are about to be written. */
void mx_pages_populate(void *bytes, size_t size);
