#pragma once

#include <glib.h>

/** The HTML of the page that lists the experiments. It is the same for every directory. */
GBytes *mx_index_page(void);
