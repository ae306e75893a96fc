/* What `summary` says of platform data. */
#pragma once

#include "display/commands/command.h"

/** Whether every experiment of @profile, and at least one, has platform data and no program. */
bool mx_has_only_platform(const MxProfile *profile);

/** The whole summary of such a profile. */
MxTable *mx_platform_summary(MxCall *call, GError **error);

/** Adds the section `platform` to @summary if a selected experiment has platform data. */
bool mx_platform_add_summary(MxTable *summary, MxCall *call, GError **error);
