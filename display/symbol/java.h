/* Spells Java methods as the source does. Results are UTF-8 if the JVM's were; g_free() them. */
#pragma once

#include "common/format/records.h"

/** "MxV.oneCell". Lambdas and hidden classes lose the parts that differ from run to run. */
char *mx_java_short_name(const MxMethodRecord *method);

/** "MxV.oneCell(double[], double[])" */
char *mx_java_long_name(const MxMethodRecord *method);

/** "MxV.oneCell([D[D)D" */
char *mx_java_mangled_name(const MxMethodRecord *method);
