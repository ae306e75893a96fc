/* The files that a program will have mapped before its first instruction. */
#pragma once

#include <glib.h>

/** Paths: that of @program as exec finds it, or its interpreter's, and those of its libraries. */
GPtrArray *mx_needed_files(const char *program);
