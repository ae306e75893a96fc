#include "collect/run/control.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "collect/api/mx.h"
#include "common/base/error.h"
#include "common/base/file.h"

#define CHANNEL STDIN_FILENO
#define SPAN_FILE STDOUT_FILENO
#define FIRST_PAGE_BYTES 4096
/* No more is taken in a round, so that a flood of requests can't starve the capture. */
#define BATCH_BYTES (64 << 10)

static bool publish(int64_t served)
{
	return pwrite(CHANNEL, &served, sizeof(served), 0) == sizeof(served);
}

/* With a fixed size, nobody can make a mapping of it fault. */
static bool open_span_file(void)
{
	mx_autofd int fd = memfd_create("mx-spans-1", MFD_ALLOW_SEALING);

	return fd >= 0 && ftruncate(fd, MX_SPAN_FILE_BYTES_) == 0 &&
	       fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0 &&
	       dup2(fd, SPAN_FILE) >= 0;
}

bool mx_control_open(MxControl *control, bool has_program, GError **error)
{
	int fd = memfd_create(MX_CHANNEL_NAME_, 0);

	if (fd < 0)
		return mx_fail_errno(error, "cannot make a file in memory");
	if (fd != CHANNEL) {
		dup2(fd, CHANNEL);
		close(fd);
	}
	control->has_span_file = has_program && open_span_file();
	control->served = sizeof(control->served);
	return publish(control->served) || mx_fail_errno(error, "cannot write a file in memory");
}

static void take_request(const MxControl *control, char *request, const MxControlHandler *handler)
{
	if (g_str_equal(request, "pause") || g_str_equal(request, "resume")) {
		handler->pause(*request == 'p', handler->context);
	} else if (g_str_has_prefix(request, "spans ")) {
		handler->spans(control->has_span_file ? SPAN_FILE : -1,
			       strtoull(request + strlen("spans "), NULL, 10), handler->context);
	} else if (g_str_has_prefix(request, "mark ")) {
		char *text;
		int64_t time = strtoll(request + strlen("mark "), &text, 10);

		if (text[0] != ' ' || !text[1])
			return;
		text++;
		text[strnlen(text, MX_MAX_MARK_BYTES)] = '\0';
		handler->mark(text, time, handler->context);
	}
}

bool mx_control_serve(MxControl *control, const MxControlHandler *handler)
{
	char batch[BATCH_BYTES], *at = batch;
	ssize_t size = control->served ? pread(CHANNEL, batch, sizeof(batch), control->served) : 0;

	if (size <= 0)
		return false;
	/* What follows the last NUL is still being written, unless it is too long for a request. */
	for (char *end; (end = memchr(at, '\0', batch + size - at)); at = end + 1)
		take_request(control, at, handler);
	control->served += at == batch && size == BATCH_BYTES ? size : at - batch;
	publish(control->served);
	if (control->served > FIRST_PAGE_BYTES)
		fallocate(CHANNEL, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, FIRST_PAGE_BYTES,
			  control->served - FIRST_PAGE_BYTES);
	return size == BATCH_BYTES;
}

void mx_control_close(MxControl *control, const MxControlHandler *handler)
{
	if (!control->served)
		return;
	for (long left = MX_MAX_BACKLOG_; mx_control_serve(control, handler) && left > 0;)
		left -= BATCH_BYTES / 2;
	publish(INT64_MAX);
	control->served = 0;

	mx_autofd int null = open("/dev/null", O_RDONLY | O_CLOEXEC);

	dup2(null, CHANNEL);
}
