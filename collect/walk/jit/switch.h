/* The runtimes that name their code only when asked to, and how to ask. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
	const char *name;
	const char *variable, *value;
	const char *helper;       /* `VARIABLE=VALUE` that the switch needs beside it, or NULL */
	const char *noexec_value; /* in place of both, where /tmp can't hold a jitdump; or NULL */
	const char *programs[3];  /* its launchers' file names */
	const char *library;      /* how the file name of its shared library starts */
	const char *companion;    /* the suffix of a file that lies beside its other launchers */
	/** Whether the user has set the switch, one way or the other, given a @command. */
	bool (*is_chosen)(char **command);
	/* Globs for the other files that the switch makes. PID stands for the pid. */
	const char *tmp_leftovers, *cwd_leftovers;
} MxJitRuntime;

/** What was done for one recording. Starts zeroed, which means nothing. */
typedef struct MxJitSwitch {
	const MxJitRuntime *runtime;
	char *setting;        /* `VARIABLE=VALUE` for the program, or NULL; free with g_free() */
	const char *helper;   /* another such, or NULL */
	unsigned warned_mask; /* the runtimes that the user has been told about */
} MxJitSwitch;

/** Chooses a setting if @command, or its #! interpreter, is a runtime and that does no harm. */
void mx_jit_switch_init(MxJitSwitch *self, char **command);

/** Whether the process @pid, which runs @runtime, has nothing but the setting to make it write. */
bool mx_jit_switch_drives(const MxJitSwitch *self, const MxJitRuntime *runtime, pid_t pid);

/** True only the first time that it is asked about @runtime. */
bool mx_jit_switch_should_warn(MxJitSwitch *self, const MxJitRuntime *runtime);

/** What to set for @runtime, as a shell would take it. Free with g_free(). */
char *mx_jit_runtime_describe(const MxJitRuntime *runtime);

/** The runtime that the program or library at @path is, or NULL. */
const MxJitRuntime *mx_jit_runtime_of(const char *path);
