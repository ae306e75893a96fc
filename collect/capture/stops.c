#include "collect/capture/stops.h"

#include <errno.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/system/clock.h"
#include "collect/system/proc.h"
#include "collect/walk/memory.h"
#include "common/base/error.h"
#include "common/base/units.h"

#define OUR_STOP (PTRACE_EVENT_STOP << 8 | SIGTRAP)
#define CALL_STOP (0x80 | SIGTRAP)
/* That of /dev/zero, /dev/full, /dev/random and /dev/urandom. */
#define MEMORY_DEVICES 1
#define FIRST_ENDLESS_MINOR 5
#define LAST_ENDLESS_MINOR 9
#define SETTLE_PATIENCE (200 * MX_MILLISECOND)
/* One of the few that mx does not block. */
#define WATCHDOG_SIGNAL SIGSYS

/* A thread that mx is the tracer of. */
typedef struct {
	pid_t pid, tid;
	enum {
		ASKED,
		ENTERING_CALL,
		IN_CALL
	} state;
	/* Of a call that the stop has cut short. */
	MxTransfer transfer;
	MxStopped cut;
} Tracee;

struct MxStops {
	GArray *tracees;
	timer_t watchdog;
};

static long trace(enum __ptrace_request request, pid_t tid, uintptr_t data)
{
	return ptrace(request, tid, NULL, data);
}

bool mx_stops_are_allowed(pid_t pid, GError **error)
{
	MxMemory memory = mx_memory_of_process(pid);

	if (trace(PTRACE_CONT, 0, 0) < 0 && errno != ESRCH)
		return mx_fail(error, MX_ERROR_UNSUPPORTED, "the system call ptrace is denied");
	mx_memory_word(&memory, 0);
	if (memory.denied)
		return mx_fail(error, MX_ERROR_UNSUPPORTED,
			       "this user may not trace the process or read its memory");
	return mx_proc_thread_time(getpid(), getpid()) >= 0 ||
	       mx_fail(error, MX_ERROR_UNSUPPORTED,
		       "this kernel has no /proc/PID/schedstat, which ptrace samples are weighed "
		       "by");
}

static Tracee *tracee_at(const MxStops *stops, guint index)
{
	return &g_array_index(stops->tracees, Tracee, index);
}

/* Looking leaves a signal with the thread, so that it is delivered even if mx is killed. */
static bool look_at(pid_t tid, siginfo_t *info)
{
	*info = (siginfo_t){ 0 };
	return waitid(P_PID, tid, info, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

static bool has_died(const siginfo_t *info)
{
	return info->si_pid && info->si_code != CLD_TRAPPED;
}

static void reap(pid_t tid)
{
	waitid(P_PID, tid, &(siginfo_t){ 0 }, WEXITED | WNOHANG | __WALL);
}

static void reap_threads(int number, siginfo_t *signal_info, G_GNUC_UNUSED void *context)
{
	const MxStops *stops = signal_info->si_value.sival_ptr;
	int saved = errno;
	siginfo_t info;

	if (signal_info->si_code != SI_TIMER) {
		signal(number, SIG_DFL);
		raise(number);
		return;
	}
	for (guint i = 0; i < stops->tracees->len; i++) {
		const Tracee *tracee = tracee_at(stops, i);

		if (tracee->tid != tracee->pid && look_at(tracee->tid, &info) && has_died(&info))
			reap(tracee->tid);
	}
	errno = saved;
}

MxStops *mx_stops_new(void)
{
	MxStops *stops = g_new0(MxStops, 1);
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
				  .sigev_signo = WATCHDOG_SIGNAL,
				  .sigev_value.sival_ptr = stops,
				  ._sigev_un._tid = gettid() };

	stops->tracees = g_array_new(FALSE, FALSE, sizeof(Tracee));
	sigaction(WATCHDOG_SIGNAL,
		  &(struct sigaction){ .sa_sigaction = reap_threads, .sa_flags = SA_SIGINFO },
		  NULL);
	timer_create(CLOCK_MONOTONIC, &event, &stops->watchdog);
	return stops;
}

void mx_stops_free(MxStops *stops)
{
	timer_delete(stops->watchdog);
	g_array_unref(stops->tracees);
	g_free(stops);
}

static void set_watchdog(MxStops *stops, int64_t interval)
{
	struct itimerspec times = { mx_timespec(interval), mx_timespec(interval) };

	timer_settime(stops->watchdog, 0, &times, NULL);
}

/*
 * An exec waits for mx to reap the tracees that it has killed, and seizing waits for the exec. The
 * watchdog breaks that circle.
 */
static bool seize(MxStops *stops, pid_t tid)
{
	if (stops->tracees->len)
		set_watchdog(stops, 10 * MX_MILLISECOND);

	bool seized = trace(PTRACE_SEIZE, tid, PTRACE_O_TRACESYSGOOD) == 0;

	if (seized)
		trace(PTRACE_INTERRUPT, tid, 0);
	if (stops->tracees->len)
		set_watchdog(stops, 0);
	return seized;
}

/* A regular file is never cut short by a stop, and to write on may raise SIGXFSZ. */
static MxTransfer find_cut(const Tracee *tracee, const MxStopped *registers)
{
	int fd;
	MxTransfer transfer = mx_stopped_transfer(registers, &fd);

	if (transfer == MX_TRANSFER_WHOLE || transfer == MX_TRANSFER_SHORT_RANDOM)
		return transfer;

	g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", tracee->tid, fd);
	struct stat file;

	if (stat(path, &file) < 0 || S_ISREG(file.st_mode))
		return MX_TRANSFER_WHOLE;

	bool is_endless = S_ISCHR(file.st_mode) && major(file.st_rdev) == MEMORY_DEVICES &&
			  minor(file.st_rdev) >= FIRST_ENDLESS_MINOR &&
			  minor(file.st_rdev) <= LAST_ENDLESS_MINOR;

	return transfer == MX_TRANSFER_SHORT_WRITE || is_endless ? transfer : MX_TRANSFER_WHOLE;
}

static void set_registers(pid_t tid, const MxStopped *registers)
{
	trace(PTRACE_SETREGS, tid, (uintptr_t)registers);
}

/*
 * Few programs expect a blocking transfer to be short. The thread is made to write the rest, or to
 * read its zeros or random bytes anew, and mx stays its tracer so that no other stop cuts that.
 */
static bool completes_transfer(Tracee *tracee, int status, MxStopped *registers)
{
	if (tracee->state == ASKED) {
		tracee->transfer =
			status == OUR_STOP ? find_cut(tracee, registers) : MX_TRANSFER_WHOLE;
		if (tracee->transfer == MX_TRANSFER_WHOLE)
			return false;
		tracee->cut = *registers;
		*registers = tracee->transfer == MX_TRANSFER_SHORT_WRITE
				     ? mx_stopped_write_rest(registers)
				     : mx_stopped_repeat(registers);
		set_registers(tracee->tid, registers);
	} else if (tracee->state == IN_CALL && tracee->transfer != MX_TRANSFER_SHORT_WRITE) {
		return false;
	} else if (tracee->state == IN_CALL || status != CALL_STOP) {
		if (tracee->state == IN_CALL)
			mx_stopped_add_rest(&tracee->cut, registers);
		*registers = tracee->cut;
		set_registers(tracee->tid, registers);
		return false;
	}
	tracee->state++;
	trace(PTRACE_SYSCALL, tracee->tid, 0);
	return true;
}

/* Returns whether mx is no longer its tracer. */
static bool release(Tracee *tracee, int status, const MxStopHandler *handler)
{
	bool is_signal = status >> 8 == 0 && status != CALL_STOP;
	MxStopped registers;

	/* It has been killed, and will report that. */
	if (trace(PTRACE_GETREGS, tracee->tid, (uintptr_t)&registers) < 0)
		return false;

	bool sampled = handler && tracee->state != ENTERING_CALL &&
		       handler->stopped(tracee->pid, tracee->tid, &registers, handler->context);
	bool stays = completes_transfer(tracee, status, &registers);

	if (!stays && mx_stopped_undo_interruption(&registers))
		set_registers(tracee->tid, &registers);
	stays = stays || trace(PTRACE_DETACH, tracee->tid, is_signal ? status : 0) < 0;
	if (sampled)
		handler->resumed(handler->context);
	return !stays;
}

/* Returns whether mx is no longer its tracer. */
static bool serve(Tracee *tracee, const MxStopHandler *handler)
{
	MxProcStat stat;
	siginfo_t info;

	if (!look_at(tracee->tid, &info)) {
		if (tracee->tid == tracee->pid)
			return true;
		/* A thread that execs takes over the id of its process. */
		*tracee = (Tracee){ .pid = tracee->pid, .tid = tracee->pid };
		if (!look_at(tracee->tid, &info))
			return true;
	}
	if (!has_died(&info))
		return info.si_pid && release(tracee, info.si_status, handler);
	/* That hands a process on to its parent. The status of mx's own child is still needed. */
	if (tracee->tid != tracee->pid || !mx_proc_stat(tracee->pid, 0, &stat) ||
	    stat.parent != getpid())
		reap(tracee->tid);
	return true;
}

static bool forget(MxStops *stops, pid_t tid, bool forgets)
{
	for (guint i = 0; i < stops->tracees->len; i++) {
		if (tracee_at(stops, i)->tid != tid)
			continue;
		if (forgets)
			g_array_remove_index_fast(stops->tracees, i);
		return true;
	}
	return false;
}

bool mx_stops_request(MxStops *stops, pid_t pid, pid_t tid, int64_t patience,
		      const MxStopHandler *handler)
{
	Tracee tracee = { .pid = pid, .tid = tid };
	bool seized = seize(stops, tid), refused = !seized && errno != ESRCH;

	/* An entry for a thread that could be seized is of one that an exec has replaced. */
	refused &= !forget(stops, tid, seized);
	if (!seized)
		return !refused;
	for (int64_t end = mx_clock_now() + patience; !serve(&tracee, handler);) {
		if (mx_clock_now() >= end) {
			g_array_append_val(stops->tracees, tracee);
			break;
		}
	}
	return true;
}

void mx_stops_serve(MxStops *stops, const MxStopHandler *handler)
{
	for (guint i = stops->tracees->len; i-- > 0;)
		if (serve(tracee_at(stops, i), handler))
			g_array_remove_index_fast(stops->tracees, i);
}

void mx_stops_settle(MxStops *stops)
{
	int64_t end = mx_clock_now() + SETTLE_PATIENCE;

	for (mx_stops_serve(stops, NULL); stops->tracees->len && mx_clock_now() < end;
	     mx_stops_serve(stops, NULL)) {
		/* A write that blocks is left short, since nobody would be there to add it up. */
		for (guint i = 0;
		     end - mx_clock_now() < SETTLE_PATIENCE / 2 && i < stops->tracees->len; i++)
			trace(PTRACE_INTERRUPT, tracee_at(stops, i)->tid, 0);
		g_usleep(100);
	}
}
