#include "collect/preload/session.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <unistd.h>

#include "collect/preload/messages.h"
#include "collect/preload/now.h"
#include "collect/preload/streams.h"
#include "collect/preload/unwind.h"
#include "collect/system/namespace.h"

MxSession mx_session;

static MxPool *attach(const char *setting)
{
	char *end;
	int id = (int)strtol(setting, &end, 10);
	struct shmid_ds status;
	struct rlimit limit;

	/* The pool would take too much of what the program may have. */
	if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < 8 * sizeof(MxPool))
		return NULL;
	if (*end != ':' || shmctl(id, IPC_STAT, &status) < 0 || status.shm_segsz != sizeof(MxPool))
		return NULL;

	MxPool *pool = shmat(id, NULL, 0);

	if (pool == MAP_FAILED)
		return NULL;
	if (pool->cookie == strtoull(end + 1, NULL, 10) && pool->wanted) {
		madvise(pool, sizeof(*pool), MADV_DONTDUMP);
		return pool;
	}
	shmdt(pool);
	return NULL;
}

static MxImageState *make_image_state(void)
{
	MxImageState *image = mmap(NULL, sizeof(*image), PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return image == MAP_FAILED || madvise(image, sizeof(*image), MADV_WIPEONFORK) < 0 ? NULL
											  : image;
}

/* There its ids would mean other processes to the recorder. */
static bool is_in_other_namespace(void)
{
	uint64_t own = mx_pid_namespace();

	return own ? own != mx_session.pool->pid_namespace : getppid() == 0;
}

bool mx_session_claim_image(void)
{
	MxImageState *image = mx_session.image;
	int64_t none = 0;

	if (!image->start) {
		image->pid = getpid();
		image->is_stranger = is_in_other_namespace();
		if (atomic_compare_exchange_strong(&image->start, &none, mx_now()))
			mx_session.pool->strangers += image->is_stranger;
	}
	return !image->is_stranger;
}

/* At once, since the child's first call may be that of a vfork child of its own. */
static void enter_child(void)
{
	int saved = errno;

	mx_unwind_recover();
	mx_session_claim_image();
	errno = saved;
}

void mx_session_begin(void)
{
	/* The dynamic loader allocates before there is an environment. */
	if (!environ || atomic_exchange(&mx_session.has_begun, true))
		return;

	int saved = errno;
	const char *setting = secure_getenv(MX_POOL_VARIABLE);
	MxPool *pool = setting ? attach(setting) : NULL;

	if (pool && (mx_session.image = make_image_state())) {
		mx_unwind_init();
		mx_session.pool = pool;
		mx_note_plain(MX_NOTE_START, 0);
	}
	errno = saved;
}

/* What takes locks is left to here, since the first call may come from under one. */
__attribute__((constructor)) static void begin(void)
{
	int saved = errno;

	if (mx_session_wants(MX_WANT_STARTS)) {
		pthread_atfork(NULL, NULL, enter_child);
		if (mx_session.pool->traced & MX_WANT_IO)
			mx_streams_divert();
	}
	errno = saved;
}
