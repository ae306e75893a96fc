#include "collect/doctor/examine.h"

#define INDENT "       "
#define NEEDS_MEMORY "they need the right to read the process's memory"

/* Returns whether a remedy is called for. */
static bool answer(GString *text, bool can, const char *what, const char *otherwise)
{
	g_string_append_printf(text, "%-4s %s%s%s\n", can ? "yes" : "no", what,
			       !can && otherwise ? ": " : "", can ? "" : otherwise ?: "");
	return !can;
}

static void add_line(GString *text, const char *line)
{
	g_string_append_printf(text, INDENT "%s\n", line);
}

static void add_setting(GString *text, const char *name, int now, int wanted)
{
	g_string_append_printf(text,
			       INDENT "kernel.%s is %d. As root on the host: sysctl kernel.%s=%d\n",
			       name, now, name, wanted);
}

static void add_capability(GString *text, const char *name)
{
	g_string_append_printf(text,
			       INDENT
			       "In a container: docker run --cap-add %s, or in Kubernetes\n" INDENT
			       "securityContext: {capabilities: {add: [%s]}}\n",
			       name, name);
}

static void add_memory_limit(GString *text)
{
	add_line(text, "Too little memory may be locked: ulimit -Hl unlimited (memlock in");
	add_line(text, "/etc/security/limits.conf), or docker run --ulimit memlock=-1");
}

/* Debian's level 3 and Ubuntu's level 4 ask for CAP_SYS_ADMIN before CAP_PERFMON is looked at. */
static bool perf_takes_admin(const MxFindings *found)
{
	return !found->perf && found->paranoid > 2;
}

static void allow_perf(GString *text, const MxFindings *found)
{
	if (!found->has_room) {
		add_memory_limit(text);
	} else if (!found->kernel_has_perf) {
		add_line(text, "This kernel has no perf events (CONFIG_PERF_EVENTS).");
	} else if (!found->perf_is_filtered && found->paranoid <= 2) {
		add_line(text, "A security module, such as SELinux, denies perf_event_open.");
	} else {
		if (perf_takes_admin(found)) {
			add_setting(text, "perf_event_paranoid", found->paranoid, 2);
			add_line(text, "Above 2, Debian and Ubuntu allow perf only with "
				       "CAP_SYS_ADMIN, and");
			add_line(text,
				 "CAP_PERFMON is not enough. So lower it, or run mx as root.");
			add_capability(text, "SYS_ADMIN");
		}
		if (found->perf_is_filtered) {
			add_line(
				text,
				perf_takes_admin(found)
					? "A seccomp filter denies perf_event_open too. At level 2:"
					: "A seccomp filter denies perf_event_open.");
			add_capability(text, "PERFMON");
			add_line(text, "Before Docker 23 that takes SYS_ADMIN instead.");
			add_line(text, "In a systemd unit: SystemCallFilter=perf_event_open");
		}
	}
}

static void add_scope(GString *text, const MxFindings *found, int wanted)
{
	if (found->ptrace_scope < 3)
		add_setting(text, "yama.ptrace_scope", found->ptrace_scope, wanted);
	else
		add_line(text, "kernel.yama.ptrace_scope is 3, which only a reboot can lower.");
}

static bool yama_guards_children(const MxFindings *found)
{
	return found->ptrace_scope > (found->traces_all ? 2 : 1);
}

static void allow_ptrace(GString *text, const MxFindings *found)
{
	bool yama = yama_guards_children(found);

	if (found->ptrace_is_filtered) {
		add_line(text, "A seccomp filter denies ptrace.");
		add_capability(text, "SYS_PTRACE");
		add_line(text, "In a systemd unit: SystemCallFilter=ptrace");
	}
	if (yama)
		add_scope(text, found, 1);
	if (!found->kernel_has_schedstat)
		add_line(text, "This kernel has no /proc/PID/schedstat (CONFIG_SCHED_INFO).");
	else if (!found->ptrace_is_filtered && !yama)
		add_line(text, "A security module, such as AppArmor or SELinux, denies ptrace.");
}

static void allow_reading(GString *text, const MxFindings *found)
{
	if (yama_guards_children(found)) {
		add_scope(text, found, 1);
	} else {
		add_line(text,
			 "Both process_vm_readv and /proc/PID/mem are denied, as by AppArmor or");
		add_line(text, "SELinux.");
		add_capability(text, "SYS_PTRACE");
	}
}

static bool samples_and_reads(const MxFindings *found)
{
	return found->reads_memory && (found->perf || found->ptrace);
}

static void advise_on_captures(GString *text, const MxFindings *found)
{
	if (answer(text, found->perf, "Sample by perf",
		   found->ptrace ? "ptrace takes over, less often and missing short processes"
				 : NULL))
		allow_perf(text, found);
	if (answer(text, found->ptrace, "Sample by ptrace", NULL))
		allow_ptrace(text, found);
	answer(text, found->perf || found->ptrace, "Native frames", "they need perf or ptrace");
	answer(text, samples_and_reads(found), "Java frames",
	       found->reads_memory ? "they need perf or ptrace" : NEEDS_MEMORY);
	if (answer(text, found->reads_memory, "Python frames", NEEDS_MEMORY))
		allow_reading(text, found);
}

static void advise_on_perf(GString *text, const MxFindings *found)
{
	if (answer(text, found->kernel_frames, "Kernel frames",
		   found->perf ? "time in the kernel is <Kernel>" : "they need perf") &&
	    found->paranoid > 1) {
		if (!found->perf)
			add_line(text, "Allow perf first, as above. Then:");
		add_setting(text, "perf_event_paranoid", found->paranoid, 1);
		add_line(text,
			 perf_takes_admin(found)
				 ? "Or run mx as root, in a container with --cap-add SYS_ADMIN."
				 : "Or run mx as root, in a container with --cap-add PERFMON.");
	}
	if (found->kernel_frames &&
	    answer(text, found->kernel_names, "Names of kernel functions", NULL)) {
		if (found->kptr_restrict)
			add_setting(text, "kptr_restrict", found->kptr_restrict, 0);
		if (found->kptr_restrict < 2)
			add_capability(text, "SYSLOG");
	}
}

static void advise_on_attaching(GString *text, const MxFindings *found)
{
	bool yama = found->ptrace_scope > (found->traces_all ? 2 : 0);

	if (answer(text, samples_and_reads(found) && !yama, "Attach to this user's processes",
		   found->perf ? "only native frames" : NULL) &&
	    yama)
		add_scope(text, found, 0);
	if (answer(text, found->traces_all && (found->perf || found->ptrace),
		   "Attach to other users' processes", NULL) &&
	    !found->traces_all) {
		add_line(text, "Run mx as root.");
		add_capability(text, "SYS_PTRACE");
	}
}

static void advise_on_system(GString *text, const MxFindings *found)
{
	if (answer(text, found->whole_system, "Record the whole system",
		   found->perf ? NULL : "it needs perf") &&
	    found->perf) {
		add_line(text, "Run mx as root, in a container with --cap-add PERFMON.");
		if (found->paranoid > 0)
			add_setting(text, "perf_event_paranoid", found->paranoid, 0);
	}
}

char *mx_advise(const MxFindings *findings)
{
	GString *text = g_string_new(NULL);

	advise_on_captures(text, findings);
	advise_on_perf(text, findings);
	advise_on_attaching(text, findings);
	advise_on_system(text, findings);
	return g_string_free(text, FALSE);
}
