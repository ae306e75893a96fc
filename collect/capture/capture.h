/* Gives each process the capture that suits it, of those that this user is allowed. */
#pragma once

#include "collect/capture/perf/events.h"
#include "common/base/units.h"

#define MX_DEFAULT_PTRACE_INTERVAL (10 * MX_MILLISECOND)

typedef enum {
	MX_CAPTURE_AUTO,
	MX_CAPTURE_PERF,
	MX_CAPTURE_PTRACE,
} MxCaptureMode;

/** Adds further kinds of event to @events, which is NULL where perf is denied. */
typedef bool (*MxSubscribeFunc)(MxPerfEvents *events, void *context, GError **error);

typedef struct {
	MxCaptureMode mode;
	int64_t interval;          /* 0 for no samples */
	bool has_default_interval; /* which then depends on how they are taken */
	pid_t pid;
	bool launching; /* @pid is about to exec, and nothing before that counts */
	bool paused;
	bool descendants;
	bool system; /* all processes; @pid may then be 0 */
	MxSubscribeFunc subscribe;
	void *context;
} MxCaptureRequest;

/** How the request is met. */
typedef struct {
	MxCaptureMode mode;
	int64_t interval; /* roughly */
	size_t stack_bytes;
	bool kernel_frames;
	bool sees_every_process;
	int64_t capacity;     /* how long it can wait for a round */
	const char *fallback; /* why perf is not used though it was preferred, or NULL */
} MxCaptureMethod;

typedef struct MxCapture MxCapture;

/** Gets hold of the process. Free with mx_capture_free(). */
MxCapture *mx_capture_new(const MxCaptureRequest *request, GError **error);

const MxCaptureMethod *mx_capture_method(const MxCapture *capture);

/** Reports to @sink from now on, beginning with what was there at @origin. */
void mx_capture_start(MxCapture *capture, MxSink sink, int64_t origin);

void mx_capture_pause(MxCapture *capture, bool paused);

/** Sleeps for @timeout nanoseconds, until @fd is readable, or until there is work to do. */
void mx_capture_wait(MxCapture *capture, int fd, int64_t timeout);

/** Reports the events up to @horizon, which must not be later than now. With @in_full, it misses no
 * process. */
void mx_capture_drain(MxCapture *capture, int64_t horizon, bool in_full);

/** Shows @handle most of the samples up to @horizon. Their stacks stay in place until the drain. */
void mx_capture_peek(MxCapture *capture, int64_t horizon, MxEventFunc handle, void *context);

/** Makes sure that no thread waits for mx, which is about to stop itself; or takes that back. */
void mx_capture_let_go(MxCapture *capture, bool lets_go);

/** Reports no more. Only mx_capture_let_go() may still be called. */
void mx_capture_end(MxCapture *capture);

void mx_capture_free(MxCapture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxCapture, mx_capture_free)
