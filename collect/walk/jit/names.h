/* Turns what V8 and .NET call one compilation into the name of its function. */
#pragma once

/** Names of other runtimes stay as they are. Free with g_free(). */
char *mx_jit_function_name(const char *name);
