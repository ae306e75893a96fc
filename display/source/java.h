/* Where the sources of a JVM's classes are likely to be. */
#pragma once

#include "display/model/profile.h"
#include "display/source/trust.h"

/**
 * Directories and zip files, which need not exist, with packages at their top: those beside the
 * class paths of the JVMs in @profile, and then their JDKs' src.zip.
 */
GPtrArray *mx_java_source_roots(const MxProfile *profile, const MxOwn *own);

/** Whether @lines declare the package that @file, such as "java/util/Map.java", is in. */
bool mx_java_declares_package(char *const *lines, uint32_t count, const char *file);
