/* The part of roles.h that is about Python. */
#pragma once

#include "display/model/roles.h"

/** Changes the @roles, which so far know only of JVMs, of Python's frames and its interpreter's. */
void mx_roles_add_python(const MxProfile *profile, MxStackRole *roles);
