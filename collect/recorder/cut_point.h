#pragma once

#include "collect/limit/cut_point.h"
#include "collect/recorder/process.h"

/** Starts an epoch, after all that came before has been flushed. Free with mx_epoch_free(). */
MxEpoch *mx_epoch_begin(MxRecording *recording);
