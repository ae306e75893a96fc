/* Spells C++ and Rust names as the source does. */
#pragma once

#include <stdbool.h>

/**
 * Demangles @name, without a return type or Rust's hashes. NULL if it is not a mangled name, or
 * would be absurdly long. Free with g_free().
 */
char *mx_demangle(const char *name, bool with_parameters);
