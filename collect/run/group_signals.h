/*
 * A signal does not say whether it was sent to mx or to its whole process group, in which case the
 * program has it already. The listener is an idle process in the group, which can be asked.
 */
#pragma once

#include <stdbool.h>

/** Starts it, with the caller's blocked signals. It ends when the returned socket is closed. */
int mx_group_listener_start(void);

/** Whether the listener has had @signal too, since it was last asked about that one. */
bool mx_group_listener_saw(int group_listener, int signal);
