#pragma once

#include "collect/doctor/examine.h"

/** A line for each thing that can be recorded or not, and remedies below. Free with g_free(). */
char *mx_advise(const MxFindings *findings);
