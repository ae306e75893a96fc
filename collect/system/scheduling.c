#include "collect/system/scheduling.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool set_policy(uint32_t policy, int64_t slice)
{
	struct {
		uint32_t size, policy;
		uint64_t flags;
		int32_t nice;
		uint32_t priority;
		uint64_t runtime, deadline, period;
	} settings = { 0 };

	syscall(SYS_sched_getattr, 0, &settings, sizeof(settings), 0);
	settings.policy = policy;
	settings.priority = policy == SCHED_FIFO;
	settings.runtime = slice;
	return syscall(SYS_sched_setattr, 0, &settings, 0) == 0;
}

void mx_scheduling_set_slice(int64_t slice)
{
	set_policy(SCHED_OTHER, slice);
}

bool mx_scheduling_set_prompt(bool may_be_real_time)
{
	if (may_be_real_time && set_policy(SCHED_FIFO, 0))
		return true;
	mx_scheduling_set_slice(MX_SHORTEST_SLICE);
	return false;
}

bool mx_scheduling_is_real_time(pid_t tid)
{
	int policy = sched_getscheduler(tid) & ~SCHED_RESET_ON_FORK;

	return policy == SCHED_FIFO || policy == SCHED_RR || policy == SCHED_DEADLINE;
}
