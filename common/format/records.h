/*
 * Every kind of record in an experiment's streams. Members are 64-bit integers or strings, and a
 * `time`, in nanoseconds since the experiment began, comes first. Ids count from 1 within their
 * process and kind, and 0 means none.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* threads/TID.samples */

/** @weight units of an event, spent in @stack. Times in a stream are not always in order. */
typedef struct {
	int64_t time;
	uint64_t stack;
	uint64_t weight;
	int64_t cpu;      /* -1 if not known */
	uint64_t event;   /* an index into the manifest's events */
	uint64_t subject; /* the method that a JIT compiler's thread was compiling, or 0 */
	uint64_t gil;     /* 1 if the thread held Python's global interpreter lock */
	uint64_t label;   /* what was waited for or worked on, such as a lock or a file; or 0 */
} MxSampleRecord;

typedef enum {
	MX_THREAD_RUNNING,
	MX_THREAD_BLOCKED,
	MX_THREAD_RUNNABLE,  /* it waits for a CPU */
	MX_THREAD_UNWATCHED, /* the recording is paused */
} MxThreadState;

/**
 * From @time the thread is in @state. One that goes from blocked to runnable has been woken. Where
 * the kernel does not tell of that, it goes straight to running.
 */
typedef struct {
	int64_t time;
	uint64_t state; /* MxThreadState */
	int64_t cpu;    /* that it has got or left; -1 if neither */
	uint64_t waker; /* the TID of the recorded thread that has woken it, or 0 */
} MxSwitchRecord;

/* stacks */

typedef enum {
	MX_FRAME_UNKNOWN,   /* at address @offset, where there may be named or listed code */
	MX_FRAME_NATIVE,    /* at @offset in the file of object @owner */
	MX_FRAME_GENERATED, /* at @offset in code @owner, running @scope if it has one */
	MX_FRAME_KERNEL,    /* at @offset in the kernelmap */
	MX_FRAME_TRUNCATED, /* the root of a stack that did not reach its thread's start */
	MX_FRAME_UNSAMPLED, /* the whole stack of time that no sample saw; @offset is the cause */
	MX_FRAME_FROZEN,    /* stands for a virtual thread's older frames, which are in the heap */
	MX_FRAME_UNSEEN,    /* below Python's frames, stands for the native ones, by @offset */
} MxFrameType;

typedef enum {
	MX_UNSAMPLED_UNKNOWN,
	MX_UNSAMPLED_KERNEL,    /* where this user may not look */
	MX_UNSAMPLED_BRIEF,     /* too short a stretch to be due a sample */
	MX_UNSAMPLED_EXIT,      /* the work of exiting */
	MX_UNSAMPLED_LOST,      /* to a full buffer */
	MX_UNSAMPLED_THROTTLED, /* by the kernel */
	MX_UNSAMPLED_PROTECTED, /* the process may not be sampled */
	MX_UNSAMPLED_UNSAFE,    /* without perf, it could not be stopped without harm */
	MX_UNSAMPLED_OFF,       /* no samples were asked for */
	MX_UNSAMPLED_CAUSES,
} MxUnsampledCause;

typedef enum {
	MX_UNSEEN_KERNEL,      /* the thread was in the kernel */
	MX_UNSEEN_INTERPRETER, /* it held the GIL */
	MX_UNSEEN_NATIVE,      /* it did not */
} MxUnseenFrames;

/** A physical frame. A caller's @offset is inside its call instruction, not after it. */
typedef struct {
	uint64_t id;
	uint64_t type; /* MxFrameType */
	uint64_t owner;
	int64_t offset;
	uint64_t scope;
} MxFrameRecord;

/** The stack that is @frame called from stack `id - back`; stack 0 is empty. */
typedef struct {
	uint64_t id;
	uint64_t back;
	uint64_t frame;
} MxStackRecord;

typedef struct {
	uint64_t id;
	const char *text;
} MxLabelRecord;

/* loadmap */

typedef enum {
	MX_RUNTIME_NONE,
	MX_RUNTIME_HOTSPOT,
	MX_RUNTIME_CPYTHON,
	MX_RUNTIMES,
} MxRuntime;

/** A file with code in it. */
typedef struct {
	uint64_t id;
	const char *path;     /* as the process saw it, or "[vdso]" */
	const char *build_id; /* in hexadecimal, or "" */
	const char *archive;  /* its name in archive/, if it is there; "" if mx could not read it */
	uint64_t size;
	int64_t mtime;    /* with @size, identifies a file that has no build id */
	uint64_t runtime; /* the MxRuntime that this object is the virtual machine of */
} MxObjectRecord;

typedef struct {
	int64_t time;
	uint64_t start;
	uint64_t size;
	uint64_t object; /* 0 for anonymous memory */
	uint64_t offset;
} MxMapRecord;

typedef struct {
	int64_t time;
	uint64_t start;
	uint64_t size;
} MxUnmapRecord;

/* jitmap */

/**
 * A method of a managed language, spelled as its runtime has it. Python's has no holder, a
 * qualified name, the number of its first line as signature, and the path of its file.
 */
typedef struct {
	uint64_t id;
	uint64_t runtime;      /* MxRuntime */
	const char *holder;    /* "java/util/Map$Entry" */
	const char *name;      /* "get" */
	const char *signature; /* "(I)Ljava/lang/Object;" */
	const char *file;      /* "Map.java", or "" */
	uint64_t size;         /* of a Java method's bytecodes; 0 if not known */
} MxMethodRecord;

/** One of the JVM's -XX flags that bear on compiling, by default or as it was given. */
typedef struct {
	const char *name;
	const char *value; /* a number, a word, or a file's name; 1 for a switch that is on, or a
			      list */
} MxOptionRecord;

/** No flag of the JVM: whether the archive of classes that it was given, or its own, is in use. */
#define MX_OPTION_ARCHIVE_USED "archive_used"

/** A place in @method, which is inlined at the place `id - back`, or nowhere if that is 0. */
typedef struct {
	uint64_t id;
	uint64_t back;
	uint64_t method;
	int64_t position; /* the bytecode index; negative at entry or if not known */
	uint64_t line;    /* 0 if not known */
} MxScopeRecord;

typedef enum {
	MX_CODE_STUB,        /* the runtime's own glue, known by @name */
	MX_CODE_INTERPRETER, /* its frames have offset 0 and the interpreted method as scope */
	MX_CODE_COMPILED,    /* one compilation of @method */
	MX_CODE_WRAPPER,     /* the glue that calls the native @method */
	/* These two are known only by @name, and their frames are recorded by address. */
	MX_CODE_NAMED,  /* it was made at @time */
	MX_CODE_LISTED, /* it was not listed at @time, but may have been there */
	/* Python's. Its frames are not physical: the next native frame runs them. */
	MX_CODE_BYTECODE,
} MxCodeType;

/** The name of Python's bytecode in a process whose interpreter compiles it. */
#define MX_BYTECODE_WITH_JIT "jit"

/** Code that a runtime generated, as first seen at @time. A JVM's compilations are all recorded. */
typedef struct {
	int64_t time;
	uint64_t id;
	uint64_t type; /* MxCodeType */
	uint64_t start;
	uint64_t size;
	const char *name;
	uint64_t method;
	uint64_t tier;
	uint64_t compile_id;
	uint64_t osr;
	uint64_t duration; /* its compilation began this long before @time; 0 if no sample saw it */
	uint64_t found;    /* it was there before an attach, so @time says nothing */
} MxCodeRecord;

typedef enum {
	MX_INVALID_REPLACED,    /* by its method's code of another tier */
	MX_INVALID_DEOPTIMIZED, /* the method goes back to the interpreter */
} MxInvalidationCause;

/** From @time no call enters @code, though frames that are in it may run on. */
typedef struct {
	int64_t time;
	uint64_t code;
	uint64_t cause;     /* MxInvalidationCause */
	const char *reason; /* the trap that deoptimized it, such as "unstable_if", or "" */
	/* Of that trap: */
	const char *action; /* such as "reinterpret", or "" */
	uint64_t method;    /* in which it is, which may be inlined in @code; or 0 */
	uint64_t position;  /* the bytecode index */
	uint64_t line;      /* or 0 */
} MxInvalidationRecord;

/** The instructions of @code are at @offset in the process's file of code in archive/. */
typedef struct {
	uint64_t code;
	uint64_t offset;
} MxCodeCopyRecord;

/** By @time, the memory of @code had been freed. */
typedef struct {
	int64_t time;
	uint64_t code;
} MxCodeEndRecord;

/* events */

typedef struct {
	int64_t time;
	uint64_t id;
	uint64_t tid;
	uint64_t reuse; /* how many earlier threads of the process had this TID */
} MxThreadRecord;

/** Without @renamed, it is a better name for the time of the one before. */
typedef struct {
	int64_t time;
	uint64_t thread;
	const char *name;
	const char *group;  /* of a Java thread, else "" */
	const char *parent; /* the group's parent group, or "" */
	uint64_t renamed;   /* 1 if the name before held until @time */
} MxThreadNameRecord;

typedef struct {
	int64_t time;
	uint64_t thread;
} MxThreadEndRecord;

/** What the process had used by @time. */
typedef struct {
	int64_t time;
	uint64_t user_ns;
	uint64_t system_ns;
	uint64_t resident_bytes;
	uint64_t minor_faults;
	uint64_t major_faults;
	uint64_t threads;
	uint64_t peak_bytes; /* the most that its image has had resident, or 0 */
} MxUsageRecord;

/** From @time the traced blocks of the heap come to @bytes. The peak is among these records. */
typedef struct {
	int64_t time;
	uint64_t bytes;
} MxHeapRecord;

/**
 * What sums cannot tell of the traced calls of @thread in the span from @time: @count of them had
 * sizes from @least to @most bytes, which are of one class, and the longest took @longest.
 */
typedef struct {
	int64_t time;
	uint64_t thread;
	uint64_t what; /* the MxTraceEvent that counts allocations, leaks, reads or writes */
	uint64_t count;
	uint64_t least;
	uint64_t most;
	uint64_t longest; /* 0 for the heap */
} MxSizesRecord;

/** A JVM stopped the program from @time for @duration, to collect garbage or at another safepoint.
 */
typedef struct {
	int64_t time;
	uint64_t duration;
	const char *name; /* the runtime's, for the kind of pause */
	uint64_t reach;   /* the part of @duration until all threads stood; 0 if not known */
} MxPauseRecord;

/** The state of a JVM's compilers from @time on. */
typedef struct {
	int64_t time;
	uint64_t c1_queue;
	uint64_t c2_queue;
	uint64_t code_bytes; /* in use in the code cache */
	uint64_t cache_bytes;
	uint64_t stopped; /* 1 if for want of room, at some moment since the last look */
} MxJitRecord;

/** C2 has said why it left a call in the compilation @compile_id. */
typedef struct {
	int64_t time;
	uint64_t compile_id;
	const char
		*path; /* the bytecode indexes of the calls that lead to it, and its own: "12,5" */
	const char *callee; /* "java.util.Map::get" */
	const char *reason;
} MxRefusalRecord;

typedef struct {
	int64_t time;
} MxProcessEndRecord;

/* kernelmap */

/** A sampled kernel function. Addresses count from an arbitrary origin, which hides KASLR. */
typedef struct {
	int64_t start;
	uint64_t size;
	const char *name;
	const char *module; /* "" for the kernel proper */
} MxKernelSymbolRecord;

/* spans, with the labels that are their names */

/** A request or an iteration that the program has timed. They are about in order of their ends. */
typedef struct {
	int64_t time;
	uint64_t duration;
	uint64_t pid;
	uint64_t tid;  /* of the thread that began it, or 0 */
	uint64_t name; /* 0 for those past the limit on names */
	uint64_t task; /* 1 if it is a task's, which shares threads with others */
} MxSpanRecord;

/* processes/N/threads/TID.samples.index */

/** The next @size bytes of the stream, which are whole chunks, and what their headers say. */
typedef struct {
	int64_t time;      /* the earliest */
	uint64_t duration; /* from that to the latest */
	uint64_t size;
	uint64_t records;
	uint64_t checksum; /* as mx_segment_checksum() makes it */
} MxSegmentRecord;

/* log */

/** Ends one of the periods that `samples` lists, and starts the next. */
typedef struct {
	int64_t time;
} MxPeriodRecord;

typedef struct {
	int64_t time;
	const char *name;
} MxMarkRecord;

/** From @time a sample is taken every @interval of CPU time, unless @paused. */
typedef struct {
	int64_t time;
	uint64_t paused;
	uint64_t interval;
} MxStateRecord;

/** The kernel had no room for @samples samples and @others other events. */
typedef struct {
	int64_t time;
	uint64_t samples;
	uint64_t others;
} MxLostRecord;

/** What a note tells that readers act on. */
typedef enum {
	MX_NOTE_PLAIN,
	MX_NOTE_NO_WAKEUPS, /* without it, an experiment with waits has wakeups */
} MxNoteTopic;

/** Something that `header` should say. */
typedef struct {
	int64_t time;
	uint64_t warning;
	uint64_t process; /* 0 for the whole experiment */
	const char *text;
	uint64_t topic; /* MxNoteTopic */
} MxNoteRecord;

/** To stay below @limit bytes, what came before @time was dropped. What is left of that is void. */
typedef struct {
	int64_t time;
	uint64_t limit;
	uint64_t samples;   /* sample records, which the end record still counts */
	uint64_t processes; /* likewise */
} MxDroppedRecord;

/** The last record of an experiment that was finished. */
typedef struct {
	int64_t time;
	int64_t exit_status; /* -1 if a signal ended the program or its end was not seen */
	uint64_t signal;
	uint64_t processes;
	uint64_t samples;    /* sample records in all streams, to tell if some are gone */
	uint64_t peak_bytes; /* resident, of the program or a child that it waited for; or 0 */
} MxEndRecord;

/* The order is that of blocks in a chunk: what is referred to comes first. */
typedef enum {
	MX_RECORD_SAMPLE,
	MX_RECORD_FRAME,
	MX_RECORD_STACK,
	MX_RECORD_OBJECT,
	MX_RECORD_MAP,
	MX_RECORD_UNMAP,
	MX_RECORD_METHOD,
	MX_RECORD_SCOPE,
	MX_RECORD_CODE,
	MX_RECORD_INVALIDATION,
	MX_RECORD_CODE_COPY,
	MX_RECORD_CODE_END,
	MX_RECORD_THREAD,
	MX_RECORD_THREAD_NAME,
	MX_RECORD_THREAD_END,
	MX_RECORD_USAGE,
	MX_RECORD_GC_PAUSE,
	MX_RECORD_PROCESS_END,
	MX_RECORD_KERNEL_SYMBOL,
	MX_RECORD_PERIOD,
	MX_RECORD_MARK,
	MX_RECORD_STATE,
	MX_RECORD_LOST,
	MX_RECORD_NOTE,
	MX_RECORD_END,
	MX_RECORD_SWITCH,
	MX_RECORD_LABEL,
	MX_RECORD_HEAP,
	MX_RECORD_SIZES,
	MX_RECORD_DROPPED,
	MX_RECORD_SAFEPOINT,
	MX_RECORD_JIT,
	MX_RECORD_OPTION,
	MX_RECORD_SPAN,
	MX_RECORD_REFUSAL,
	MX_RECORD_SEGMENT,
	MX_RECORD_KINDS,
} MxRecordKind;

typedef enum {
	MX_FIELD_UINT,   /* LEB128 */
	MX_FIELD_SINT,   /* zigzag, then LEB128 */
	MX_FIELD_DELTA,  /* as SINT: the step from the block's previous record, or from 0 */
	MX_FIELD_STRING, /* bytes and a NUL */
	MX_FIELD_TYPES,
} MxFieldType;

typedef struct {
	const char *name; /* NULL after the last */
	MxFieldType type;
	size_t offset;
	bool optional; /* an experiment may lack it, and then it reads as 0 or "" */
} MxField;

#define MX_MAX_FIELDS 15

typedef struct {
	const char *name;
	size_t size;
	bool timed;
	bool optional; /* an experiment need not describe it */
	MxField fields[MX_MAX_FIELDS + 1];
} MxRecordType;

extern const MxRecordType mx_record_types[MX_RECORD_KINDS];

/** The name in @threads/ of a thread's stream. Free with g_free(). */
char *mx_thread_stream_name(const MxThreadRecord *thread);
