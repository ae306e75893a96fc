#include "collect/preload/session.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <unistd.h>

#include "collect/preload/files.h"
#include "collect/preload/messages.h"
#include "collect/preload/next.h"
#include "collect/preload/unwind.h"
#include "collect/system/namespace.h"

MxSession mx_session;

static MxTraceBuffer *attach(const char *setting)
{
	char *end;
	int id = (int)strtol(setting, &end, 10);
	struct shmid_ds status;
	struct rlimit limit;

	/* The buffer would take too much of what the program may have. */
	if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < 8 * sizeof(MxTraceBuffer))
		return NULL;
	if (*end != ':' || shmctl(id, IPC_STAT, &status) < 0 ||
	    status.shm_segsz != sizeof(MxTraceBuffer))
		return NULL;

	MxTraceBuffer *buffer = shmat(id, NULL, 0);

	if (buffer == MAP_FAILED)
		return NULL;
	if (buffer->cookie == strtoull(end + 1, NULL, 10) && buffer->wanted) {
		madvise(buffer, sizeof(*buffer), MADV_DONTDUMP);
		return buffer;
	}
	shmdt(buffer);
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

	return own ? own != mx_session.buffer->pid_namespace : getppid() == 0;
}

bool mx_session_claim_image(void)
{
	MxImageState *image = mx_session.image;
	int64_t none = 0;

	if (!image->start) {
		image->pid = getpid();
		image->is_foreign = is_in_other_namespace();
		if (atomic_compare_exchange_strong(&image->start, &none, mx_now()))
			mx_session.buffer->foreigners += image->is_foreign;
	}
	return !image->is_foreign;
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
	const char *setting = secure_getenv(MX_BUFFER_VARIABLE);
	MxTraceBuffer *buffer = setting ? attach(setting) : NULL;

	if (buffer && (mx_session.image = make_image_state())) {
		mx_unwind_init();
		mx_session.buffer = buffer;
		mx_message_send_plain(MX_MESSAGE_START, 0);
	}
	errno = saved;
}

/* What takes locks is left to here, since the first call may come from under one. */
__attribute__((constructor)) static void begin(void)
{
	int saved = errno;

	if (mx_session_wants(MX_WANT_STARTS)) {
		pthread_atfork(NULL, NULL, enter_child);
		if (mx_session.buffer->traced & MX_WANT_IO)
			mx_streams_divert();
	}
	errno = saved;
}
