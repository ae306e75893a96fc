#include "collect/run/signals.h"

#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "collect/system/proc.h"
#include "common/base/file.h"

static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS };

static bool is_fault(int number)
{
	for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
		if (faults[i] == number)
			return true;
	return false;
}

bool mx_signal_stops(int number)
{
	return number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

bool mx_signal_is_free(int number)
{
	sigset_t set;

	/* The C library keeps a few numbers to itself. */
	return sigemptyset(&set) == 0 && sigaddset(&set, number) == 0 && number != SIGKILL &&
	       number != SIGSTOP && number != SIGCHLD && number != SIGCONT && !is_fault(number);
}

int mx_signals_open(void)
{
	sigset_t set;

	sigfillset(&set);
	for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
		sigdelset(&set, faults[i]);
	sigprocmask(SIG_SETMASK, &set, NULL);
	/* If it was ignored, the kernel would reap the program and drop its status. */
	signal(SIGCHLD, SIG_DFL);
	return signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

static bool descends_from(pid_t pid, pid_t ancestor)
{
	MxProcStat stat;

	while (pid > 1 && pid != ancestor && mx_proc_stat(pid, 0, &stat))
		pid = stat.parent;
	return pid == ancestor;
}

bool mx_signal_needs_passing_on(const struct signalfd_siginfo *info, pid_t program)
{
	pid_t sender = (pid_t)info->ssi_pid;

	/* The terminal signals the whole process group, but hangs up on the session's leader alone.
	 */
	if (info->ssi_code > 0)
		return info->ssi_signo == SIGHUP && getsid(0) == getpid();
	return sender != getpid() && !descends_from(sender, program);
}

bool mx_signal_leads_foreground_job(void)
{
	mx_autofd int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NOCTTY);

	return tcgetpgrp(terminal) == getpid() && getsid(0) != getpid();
}

void mx_signal_take_default(int number)
{
	sigset_t set;

	if (!mx_signal_stops(number) && number != SIGSTOP)
		prctl(PR_SET_DUMPABLE, 0);
	sigemptyset(&set);
	sigaddset(&set, number);
	signal(number, SIG_DFL);
	raise(number);
	pthread_sigmask(SIG_UNBLOCK, &set, NULL);
	pthread_sigmask(SIG_BLOCK, &set, NULL);
}

static void map_zeros(int number, siginfo_t *info, G_GNUC_UNUSED void *context)
{
	size_t page = getpagesize();
	char *start = (char *)info->si_addr - (uintptr_t)info->si_addr % page;

	if (info->si_code != BUS_ADRERR ||
	    mmap(start, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
		 0) == MAP_FAILED)
		mx_signal_take_default(number);
}

void mx_signals_survive_truncation(void)
{
	sigaction(SIGBUS, &(struct sigaction){ .sa_sigaction = map_zeros, .sa_flags = SA_SIGINFO },
		  NULL);
}
