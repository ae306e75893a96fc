#include "collect/walk/cpython/states.h"

#include "collect/arch/arch.h"
#include "collect/system/proc.h"

#define MAX_INTERPRETERS 1024
/* A state without frames that is among this many of the newest may be waiting for its thread. */
#define UNCLAIMED 4
#define MAX_THREADS (1 << 16)

typedef struct {
	uint64_t address, next, interpreter, thread, serial;
	uint64_t top; /* 0 if it runs no Python code */
	bool has_gil;
} ThreadState;

static ThreadState read_state(MxPython *python, uint64_t address)
{
	bool has_holder = mx_py_at(python, MX_PY_GIL_HOLDER);
	uint64_t holder =
		has_holder ? mx_py_read(python, python->build.runtime, MX_PY_GIL_HOLDER) : 0;
	const uint8_t *bytes = mx_copies_get(python->copies, address, python->build.state_size);

	if (!bytes)
		return (ThreadState){ 0 };

	uint64_t bottom = mx_py_at(python, MX_PY_STATE_BOTTOM)
				  ? mx_py_word(python, bytes, MX_PY_STATE_BOTTOM)
				  : address + mx_py_at(python, MX_PY_STATE_ROOT_CFRAME);
	ThreadState state = {
		.address = address,
		.next = mx_py_word(python, bytes, MX_PY_STATE_NEXT),
		.interpreter = mx_py_word(python, bytes, MX_PY_STATE_INTERPRETER),
		.thread = mx_py_word(python, bytes, MX_PY_STATE_THREAD),
		.serial = mx_py_word(python, bytes, MX_PY_STATE_SERIAL),
		.top = mx_py_word(python, bytes,
				  mx_py_at(python, MX_PY_STATE_CFRAME) ? MX_PY_STATE_CFRAME
								       : MX_PY_STATE_FRAME),
		.has_gil = has_holder ? holder == address
				      : mx_py_int(python, bytes, MX_PY_STATE_GIL) &
						mx_py_at(python, MX_PY_STATE_GIL_MASK),
	};

	if (state.top == bottom)
		state.top = 0;
	return state;
}

/* The list starts with the newest. A state that is made for a new thread is first its maker's. */
static ThreadState search(MxPython *python, const MxPyThread *thread, uint64_t interpreter,
			  uint64_t *searched)
{
	uint64_t address = mx_py_read(python, interpreter, MX_PY_INTERPRETER_STATES);
	uint64_t newest = *searched, newer = UINT64_MAX;
	ThreadState idle = { 0 };

	for (int i = 0; address && i < MAX_THREADS; i++) {
		ThreadState state = read_state(python, address);

		if (state.serial <= *searched || state.serial >= newer ||
		    state.interpreter != interpreter)
			break;
		if (state.thread == thread->pointer && state.top)
			return state;
		if (state.thread == thread->pointer)
			idle = state;
		else if (state.top && interpreter == python->interpreter)
			g_hash_table_insert(python->states, GSIZE_TO_POINTER(state.thread),
					    GSIZE_TO_POINTER(address));
		newest = !state.top && i < UNCLAIMED ? state.serial - 1 : MAX(newest, state.serial);
		newer = state.serial;
		address = state.next;
	}
	*searched = newest;
	return idle;
}

static ThreadState find_in_main(MxPython *python, MxPyThread *thread)
{
	uint64_t hint = GPOINTER_TO_SIZE(
		g_hash_table_lookup(python->states, GSIZE_TO_POINTER(thread->pointer)));
	ThreadState state = read_state(python, thread->state ?: hint);

	if (state.thread != thread->pointer || state.interpreter != python->interpreter)
		state = (ThreadState){ 0 };
	if (!state.top) {
		ThreadState found = search(python, thread, python->interpreter, &thread->searched);

		if (found.top || !state.address)
			state = found;
	}
	thread->state = state.address;
	return state;
}

static bool is_block_of(MxPython *python, uint64_t pointer, pid_t own_tid)
{
	static const size_t offsets[] = { MX_THREAD_ID_OFFSETS };

	for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++)
		if ((pid_t)mx_copies_word(python->copies, pointer + offsets[i]) == own_tid)
			return true;
	return false;
}

uint64_t mx_py_states_find_pointer(MxPython *python, pid_t tid)
{
	uint64_t interpreter =
		python->interpreter
			?: mx_py_read(python, python->build.runtime, MX_PY_INTERPRETERS);
	uint64_t address = mx_py_read(python, interpreter, MX_PY_INTERPRETER_STATES);
	pid_t own_tid = address ? mx_proc_status_id(tid, "NSpid") : 0;

	for (int i = 0; own_tid && address && i < MAX_THREADS; i++) {
		ThreadState state = read_state(python, address);

		if (state.thread && is_block_of(python, state.thread, own_tid))
			return state.thread;
		address = state.next;
	}
	return 0;
}

void mx_py_states_want(MxPython *python, const MxPyThread *thread)
{
	uint64_t runtime = python->build.runtime;

	mx_copies_want(python->copies, runtime + mx_py_at(python, MX_PY_INTERPRETERS), MX_WORD);
	if (mx_py_at(python, MX_PY_GIL_HOLDER))
		mx_copies_want(python->copies, runtime + mx_py_at(python, MX_PY_GIL_HOLDER),
			       MX_WORD);
	mx_copies_want(python->copies, thread->state, python->build.state_size);
}

size_t mx_py_states_find(MxPython *python, MxPyThread *thread, uint64_t *tops)
{
	uint64_t interpreter = mx_py_read(python, python->build.runtime, MX_PY_INTERPRETERS);
	size_t count = 0;

	/* The main interpreter is the last, and calls the others. */
	for (int i = 0; interpreter && i < MAX_INTERPRETERS && count < MX_PY_MAX_STATES; i++) {
		uint64_t next = interpreter == python->interpreter
					? 0
					: mx_py_read(python, interpreter, MX_PY_INTERPRETER_NEXT);

		if (!next && (!i || !python->interpreter))
			python->interpreter = interpreter;

		ThreadState state = interpreter == python->interpreter
					    ? find_in_main(python, thread)
					    : search(python, thread, interpreter, &(uint64_t){ 0 });

		thread->has_gil |= state.has_gil;
		if (state.top)
			tops[count++] = state.top;
		interpreter = next;
	}
	return count;
}
