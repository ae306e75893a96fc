#pragma once

#include "collect/limit/cut_point.h"
#include "collect/recorder/process.h"

/** Makes a cut point, once all that came before is flushed. Free with mx_cut_point_free(). */
MxCutPoint *mx_recording_cut_point(MxRecording *recording);
