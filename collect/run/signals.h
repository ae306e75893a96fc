/* mx stands between the shell and the program, and should make no difference to either. */
#pragma once

#include <stdbool.h>
#include <sys/signalfd.h>
#include <sys/types.h>

/** Whether mx can be told things by this signal. */
bool mx_signal_is_free(int number);

/** Blocks every signal that can wait, and returns a descriptor to read them from, or -1. */
int mx_signals_open(void);

bool mx_signal_stops(int number);

/** Whether a signal that mx got was meant for the program, and did not reach it. */
bool mx_signal_needs_passing_on(const struct signalfd_siginfo *info, pid_t program);

/** Whether a shell is waiting at its terminal for mx to end or stop. */
bool mx_signal_leads_foreground_job(void);

/** Lets @number take its default action on mx: stop until continued, or die without a core. */
void mx_signal_take_default(int number);

/** Makes a mapped file that is cut short, as by `cp` over a library, read as zeros. */
void mx_signals_survive_truncation(void);
