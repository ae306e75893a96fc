/*
 * Follows one of the short rings of messages that the JVM keeps for its crash reports. They are on
 * by default, in every version and with every collector, and have exact times.
 */
#pragma once

#include "collect/walk/hotspot/vm.h"

typedef struct MxEventLog MxEventLog;

/** @time is the experiment's, and negative if before it. */
typedef void (*MxEventLogFunc)(void *context, int64_t time, const char *text);

/** The log that the variable @id points to; NULL if the JVM keeps none. Free with g_free(). */
MxEventLog *mx_event_log_open(MxVm *vm, MxVmFieldId id);

/** The same for the log that describes the heap before and after each collection. */
MxEventLog *mx_event_log_open_heap(MxVm *vm);

/** The address of its 32-bit count of messages, which stops at *@most. */
uint64_t mx_event_log_counter(const MxEventLog *log, uint32_t *most);

/** Gives @receive the new messages, in order. False if some may have been overwritten unread. */
bool mx_event_log_read(MxVm *vm, MxEventLog *log, MxEventLogFunc receive, void *context);
