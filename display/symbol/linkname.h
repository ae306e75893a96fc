/* What compilers and linkers append to a function's name. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
	size_t length; /* of the function's own name, without suffixes and version */
	bool is_piece; /* a clone or a part of that function: f.cold, f.isra.0, but not f.llvm.1 */
	bool is_cold;
} MxLinkName;

MxLinkName mx_link_name_parse(const char *name);

/** Whether @name is encoded as C++ or Rust do it. */
bool mx_link_name_is_mangled(const char *name);

/** Whether the language gives @name to one function only, in whichever files it is compiled. */
bool mx_link_name_is_unique(const char *name);
