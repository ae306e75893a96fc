#include "collect/walk/jit/switch.h"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "collect/system/proc.h"
#include "collect/system/script.h"
#include "common/base/file.h"

static bool has_v8_switch(char **words)
{
	for (; words && *words; words++)
		if (g_regex_match_simple("(^|\\s)--(no-?)?perf[-_](basic[-_])?prof", *words, 0, 0))
			return true;
	return false;
}

static bool is_node_chosen(char **command)
{
	return has_v8_switch(command) || has_v8_switch((char *[]){ getenv("NODE_OPTIONS"), NULL });
}

static bool is_dotnet_chosen(G_GNUC_UNUSED char **command)
{
	/* With a path, the map would go where mx neither reads nor removes it. */
	return getenv("DOTNET_PerfMapEnabled") || getenv("COMPlus_PerfMapEnabled") ||
	       getenv("DOTNET_PerfMapJitDumpPath") || getenv("COMPlus_PerfMapJitDumpPath");
}

static const MxJitRuntime runtimes[] = {
	{
		.name = "Node",
		.variable = "NODE_OPTIONS",
		/* Unlike its relatives, the first of these makes no log file in Node 20. */
		.value = "--perf-basic-prof-only-functions --interpreted-frames-native-stack",
		.programs = { "node", "nodejs" },
		.library = "libnode.so",
		.is_chosen = is_node_chosen,
		.cwd_leftovers = "isolate-0x*-PID-v8.log",
	},
	{
		.name = ".NET",
		.variable = "DOTNET_PerfMapEnabled",
		/* A jitdump, since the perf map leaves precompiled methods out. */
		.value = "2",
		/* Stubs one by one: at a block of them, .NET 10 fails to write and stops for good.
		 */
		.helper = "DOTNET_PerfMapStubGranularity=2",
		.noexec_value = "3",
		.programs = { "dotnet" },
		.library = "libcoreclr.so",
		.companion = ".runtimeconfig.json",
		.is_chosen = is_dotnet_chosen,
		.tmp_leftovers = "perfinfo-PID.map",
	},
};

const MxJitRuntime *mx_jit_runtime_of(const char *path)
{
	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;

	for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++)
		if (g_strv_contains(runtimes[i].programs, name) ||
		    g_str_has_prefix(name, runtimes[i].library))
			return &runtimes[i];
	return NULL;
}

static const MxJitRuntime *runtime_of_program(const char *program)
{
	g_autofree char *found = g_find_program_in_path(program);
	g_autofree char *path = found ? realpath(found, NULL) : NULL;

	for (size_t i = 0; path && i < G_N_ELEMENTS(runtimes); i++) {
		g_autofree char *companion = g_strconcat(path, runtimes[i].companion, NULL);

		if (runtimes[i].companion && g_file_test(companion, G_FILE_TEST_IS_REGULAR))
			return &runtimes[i];
	}
	return path ? mx_jit_runtime_of(path) : NULL;
}

/* A runtime gives up on a jitdump that it can't map as code. */
static MxJitRuntime adapted(const MxJitRuntime *runtime)
{
	MxJitRuntime copy = *runtime;
	struct statvfs tmp;

	if (copy.noexec_value && statvfs("/tmp", &tmp) == 0 && tmp.f_flag & ST_NOEXEC) {
		copy.value = copy.noexec_value;
		copy.helper = NULL;
	}
	return copy;
}

char *mx_jit_runtime_describe(const MxJitRuntime *runtime)
{
	MxJitRuntime here = adapted(runtime);

	return g_strconcat(here.variable, "='", here.value, "'", here.helper ? " " : NULL,
			   here.helper, NULL);
}

/* Permissions do not tell that of /proc for root, or of a full disk. */
static bool can_make_file_here(void)
{
	char name[] = ".mx-XXXXXX";
	mx_autofd int unnamed = open(".", O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
	mx_autofd int named = unnamed < 0 ? g_mkstemp(name) : -1;

	return unnamed >= 0 || (named >= 0 && unlink(name) == 0);
}

void mx_jit_switch_init(MxJitSwitch *self, char **command)
{
	g_auto(GStrv) interpreter = mx_script_interpreter(command[0], true);
	const MxJitRuntime *runtime = runtime_of_program((interpreter ?: command)[0]);

	*self = (MxJitSwitch){ 0 };
	if (!runtime || runtime->is_chosen(command) || runtime->is_chosen(interpreter))
		return;
	/* A V8 that can't make its log file writes the log to the standard output. */
	if (runtime->cwd_leftovers && !can_make_file_here())
		return;

	const char *old = getenv(runtime->variable) ?: "";
	MxJitRuntime here = adapted(runtime);

	self->runtime = runtime;
	/* The user's own options come last, and so prevail. */
	self->setting = g_strconcat(runtime->variable, "=", here.value, *old ? " " : "", old, NULL);
	self->helper = here.helper;
}

bool mx_jit_switch_drives(const MxJitSwitch *self, const MxJitRuntime *runtime, pid_t pid)
{
	if (!runtime || runtime != self->runtime)
		return false;

	size_t size = 0;
	g_autofree char *environment = mx_proc_read(pid, "environ", &size);
	g_auto(GStrv) command = mx_proc_command(pid);

	/* One that is gone can't be asked, and has most likely inherited the setting. */
	return !size || (memmem(environment, size, self->setting, strlen(self->setting) + 1) &&
			 !has_v8_switch(command));
}

bool mx_jit_switch_should_warn(MxJitSwitch *self, const MxJitRuntime *runtime)
{
	unsigned before = self->warned_mask;

	self->warned_mask |= 1U << (runtime - runtimes);
	return self->warned_mask != before;
}
