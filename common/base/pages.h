/* Hints to the kernel about large arrays, whose pages otherwise cost more than their contents. */
#pragma once

/** Asks for huge pages for @block, which is from malloc(), if it is large. Returns it. */
void *mx_pages_make_huge(void *block);
