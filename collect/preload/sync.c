/* Waits for locks. The stack is taken before the wait, so as not to hold the lock for longer. */
#include <errno.h>
#include <semaphore.h>

#include "collect/preload/messages.h"
#include "collect/preload/next.h"
#include "collect/preload/unwind.h"

/* The older functions take another structure. versions.map leaves their callers alone. */
#define CONDITION_VERSION "GLIBC_2.3.2"
#define ROBUST_KIND 16

static bool is_traced(void)
{
	return !mx_unwind_is_running() && mx_session_wants(MX_WANT_SYNC);
}

static MxMessage begin_wait(MxMessageKind kind, const void *lock)
{
	MxMessage message = { .kind = kind,
			      .object = (uintptr_t)lock,
			      .stack = mx_message_send_stack(false) };

	message.time = mx_now();
	return message;
}

static int end_wait(MxMessage message, int result)
{
	message.duration = mx_now() - message.time;
	if (message.duration >= mx_session.buffer->threshold && is_traced())
		mx_message_send(message);
	return result;
}

/* To try a robust mutex that can't be recovered leaves it locked for ever. */
static bool is_robust(const pthread_mutex_t *mutex)
{
	return mutex->__data.__kind & ROBUST_KIND;
}

static bool is_passed_over(pthread_mutex_t *mutex)
{
	return mx_unwind_notice_mutex(mutex) || (is_robust(mutex) && !mutex->__data.__lock);
}

/* Each of these returns EBUSY if the real call is still to be made, and else its result. */

static int try_mutex(pthread_mutex_t *mutex)
{
	return is_robust(mutex) ? EBUSY : pthread_mutex_trylock(mutex);
}

static int try_condition(pthread_cond_t *condition)
{
	(void)condition;
	return EBUSY;
}

static int try_semaphore(sem_t *semaphore)
{
	int saved = errno;

	pthread_testcancel();

	int result = sem_trywait(semaphore) ? EBUSY : 0;

	errno = saved;
	return result;
}

#define WAIT_BODY(function, kind, try, arguments)                                                  \
	{                                                                                          \
		__auto_type wait = function;                                                       \
                                                                                                   \
		if (((kind) == MX_MESSAGE_MUTEX && is_passed_over((void *)lock)) || !is_traced())  \
			return wait arguments;                                                     \
                                                                                                   \
		int result = mx_session.buffer->threshold ? try(lock) : EBUSY;                     \
                                                                                                   \
		if (result != EBUSY)                                                               \
			return result;                                                             \
                                                                                                   \
		MxMessage message = begin_wait(kind, lock);                                        \
                                                                                                   \
		return end_wait(message, wait arguments);                                          \
	}

/* The three ways to wait for a lock of @type: for ever, until a time, and until one by a clock. */
#define WAITS(type, kind, try, plain, timed, clocked)                                              \
	MX_EXPORT int plain(type lock) WAIT_BODY(NEXT(plain), kind, try, (lock)) MX_EXPORT int     \
	timed(type lock, const struct timespec *end)                                               \
		WAIT_BODY(NEXT(timed), kind, try, (lock, end)) MX_EXPORT int                       \
		clocked(type lock, clockid_t clock, const struct timespec *end)                    \
			WAIT_BODY(NEXT(clocked), kind, try, (lock, clock, end))

/* clang-format off */
WAITS(pthread_mutex_t *, MX_MESSAGE_MUTEX, try_mutex,
      pthread_mutex_lock, pthread_mutex_timedlock, pthread_mutex_clocklock)
WAITS(pthread_rwlock_t *, MX_MESSAGE_RWLOCK, pthread_rwlock_tryrdlock,
      pthread_rwlock_rdlock, pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock)
WAITS(pthread_rwlock_t *, MX_MESSAGE_RWLOCK, pthread_rwlock_trywrlock,
      pthread_rwlock_wrlock, pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock)
WAITS(sem_t *, MX_MESSAGE_SEMAPHORE, try_semaphore, sem_wait, sem_timedwait, sem_clockwait)

MX_EXPORT int pthread_cond_wait(pthread_cond_t *lock, pthread_mutex_t *mutex)
	WAIT_BODY(NEXT_VERSION(pthread_cond_wait, CONDITION_VERSION),
		  MX_MESSAGE_CONDITION, try_condition, (lock, mutex))

MX_EXPORT int pthread_cond_timedwait(pthread_cond_t *lock, pthread_mutex_t *mutex,
				     const struct timespec *end)
	WAIT_BODY(NEXT_VERSION(pthread_cond_timedwait, CONDITION_VERSION),
		  MX_MESSAGE_CONDITION, try_condition, (lock, mutex, end))

MX_EXPORT int pthread_cond_clockwait(pthread_cond_t *lock, pthread_mutex_t *mutex, clockid_t clock,
				     const struct timespec *end)
	WAIT_BODY(NEXT(pthread_cond_clockwait),
		  MX_MESSAGE_CONDITION, try_condition, (lock, mutex, clock, end))
	/* clang-format on */
