/* Another process's memory reads the same by system calls and, under a filter, by its file. */
#include <errno.h>
#include <glib.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/memory/memory.h"
#include "collect/system/proc.h"

#define PAGE 4096
#define NOBODY 65534

typedef struct {
	const char *name;
	void (*run)(void);
	int refusal; /* the filter's errno, or 0 for no filter */
} Case;

static uint64_t word = 42;

static void deny_calls(int refusal)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 1, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_writev, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | refusal),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { G_N_ELEMENTS(rules), rules };

	g_assert_no_errno(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	g_assert_no_errno(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
}

static void *rest(G_GNUC_UNUSED void *unused)
{
	sleep(60);
	_exit(0);
}

static pid_t start_child(bool first_thread_exits)
{
	pid_t child = fork();
	pthread_t thread;
	MxProcStat stat;

	g_assert_no_errno(child);
	if (!child && first_thread_exits && !pthread_create(&thread, NULL, rest, NULL))
		syscall(SYS_exit, 0);
	if (!child)
		rest(NULL);
	while (first_thread_exits && mx_proc_stat(child, child, &stat) && !stat.dead)
		g_usleep(1000);
	return child;
}

static void end_child(pid_t child)
{
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
}

static void test_ranges(void)
{
	char *page = mmap(NULL, (size_t)2 * PAGE, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char out[16] = "";

	g_strlcpy(page, "abcdef", PAGE);
	munmap(page + PAGE, PAGE);

	pid_t child = start_child(false);
	MxMemory memory = mx_memory_of_process(child);
	struct iovec ranges[] = {
		{ page + 4, 2 }, { page, 0 }, { page, 2 }, { page + PAGE, 1 }, { page, 1 }
	};

	g_assert_cmpuint(memory.gather(&memory, ranges, G_N_ELEMENTS(ranges), out), ==, 4);
	g_assert_cmpstr(out, ==, "efab");
	g_assert_cmpuint(mx_memory_read_some(&memory, (uintptr_t)page + PAGE - 3, out, 8), ==, 3);
	g_assert_false(mx_memory_read(&memory, 0, out, 1));
	g_assert_false(mx_memory_read(&memory, UINT64_MAX - 8, out, 1));
	g_assert_true(memory.write(&memory, (uintptr_t)&word, &(uint64_t){ 7 }, sizeof(word)));
	g_assert_false(memory.write(&memory, (uintptr_t)page + PAGE, "", 1));
	g_assert_cmpuint(mx_memory_word(&memory, (uintptr_t)&word), ==, 7);
	g_assert_false(memory.gone || memory.denied);
	end_child(child);
}

static void test_exits(void)
{
	pid_t child = start_child(true);
	MxMemory memory = mx_memory_of_process(child), later = memory;

	g_assert_cmpuint(mx_memory_word(&memory, (uintptr_t)&word), ==, word);
	g_assert_false(memory.gone || memory.denied);
	kill(child, SIGKILL);
	waitid(P_PID, child, &(siginfo_t){ 0 }, WEXITED | WNOWAIT);
	g_assert_cmpuint(mx_memory_word(&memory, (uintptr_t)&word), ==, 0);
	g_assert_true(memory.gone && !memory.denied);
	end_child(child);
	g_assert_cmpuint(mx_memory_word(&later, (uintptr_t)&word), ==, 0);
	g_assert_true(later.gone && !later.denied);
}

static void test_denied(void)
{
	prctl(PR_SET_DUMPABLE, 0);

	pid_t child = start_child(false);
	MxMemory memory = mx_memory_of_process(child);

	g_assert_cmpuint(mx_memory_word(&memory, (uintptr_t)&word), ==, 0);
	g_assert_true(memory.denied && !memory.gone);
	end_child(child);
}

/* In a process of its own, since neither the user nor the filter can be taken back. */
static void run_case(const void *data)
{
	const Case *test = data;
	pid_t child = fork();
	int status;

	if (!child) {
		if (!geteuid())
			g_assert_no_errno(setgid(NOBODY) | setuid(NOBODY));
		prctl(PR_SET_DUMPABLE, 1);
		if (test->refusal)
			deny_calls(test->refusal);

		int first_free = dup(STDERR_FILENO);

		close(first_free);
		test->run();
		g_assert_cmpint(dup(STDERR_FILENO), ==, first_free);
		_exit(0);
	}
	g_assert_no_errno(waitpid(child, &status, 0));
	g_assert_cmpint(status, ==, 0);
}

int main(int argc, char **argv)
{
	static const Case cases[] = {
		{ "/memory/calls/ranges", test_ranges, 0 },
		{ "/memory/calls/exits", test_exits, 0 },
		{ "/memory/calls/denied", test_denied, 0 },
		{ "/memory/file/ranges", test_ranges, EPERM },
		{ "/memory/file/unknown-calls", test_ranges, ENOSYS },
		{ "/memory/file/exits", test_exits, EPERM },
		{ "/memory/file/denied", test_denied, EPERM },
	};

	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_test_add_data_func(cases[i].name, &cases[i], run_case);
	return g_test_run();
}
