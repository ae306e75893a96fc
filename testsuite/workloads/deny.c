/*
 * Runs a command that may not call perf_event_open, as in a container.
 * usage: deny [-p] [-m] [-r] [-e] COMMAND...
 *   -p  nor ptrace
 *   -m  nor process_vm_readv and process_vm_writev
 *   -r  nor get_robust_list, which tells nothing under musl either
 *   -e  but perf_event_open is allowed after all
 */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int deny(unsigned call)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { sizeof(rules) / sizeof(*rules), rules };

	/* Root can leave set-user-ID programs their privileges, as a container runtime does. */
	return (geteuid() && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) ||
	       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

int main(int argc, char **argv)
{
	int allows_perf = 0;

	for (int option; (option = getopt(argc, argv, "+pmre")) != -1;) {
		allows_perf |= option == 'e';
		if (option == '?' || (option == 'p' && deny(SYS_ptrace)) ||
		    (option == 'r' && deny(SYS_get_robust_list)) ||
		    (option == 'm' && (deny(SYS_process_vm_readv) || deny(SYS_process_vm_writev))))
			return 1;
	}
	argv += optind;
	return !*argv || (!allows_perf && deny(SYS_perf_event_open)) || execvp(*argv, argv);
}
