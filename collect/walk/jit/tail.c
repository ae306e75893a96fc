#include "collect/walk/jit/tail.h"

#include <unistd.h>

#define PIECE_BYTES (64 << 10)

G_STATIC_ASSERT(PIECE_BYTES > MX_JIT_MAX_REST);

MxJitTail *mx_jit_tail_new(int fd, MxJitParseFunc parse, MxJitEntryFunc handle, void *context)
{
	MxJitTail tail = { .fd = fd,
			   .parse = parse,
			   .parser = { .handle = handle, .context = context } };

	fstat(fd, &tail.status);
	return g_memdup2(&tail, sizeof(tail));
}

void mx_jit_tail_free(MxJitTail *tail)
{
	close(tail->fd);
	g_free(tail);
}

static size_t read_last(const MxJitTail *tail, uint8_t *bytes)
{
	int64_t size = MIN(tail->seen, (int64_t)sizeof(tail->last));
	ssize_t got = pread(tail->fd, bytes, size, tail->seen - size);

	return MAX(got, 0);
}

void mx_jit_tail_skip(MxJitTail *tail)
{
	tail->offset = tail->seen = tail->status.st_size;
	tail->last_size = read_last(tail, tail->last);
}

static bool has_changed(MxJitTail *tail)
{
	struct stat old = tail->status, *now = &tail->status;

	return fstat(tail->fd, now) == 0 &&
	       (now->st_size != tail->seen || now->st_mtim.tv_sec != old.st_mtim.tv_sec ||
		now->st_mtim.tv_nsec != old.st_mtim.tv_nsec);
}

static void restart_if_rewritten(MxJitTail *tail)
{
	uint8_t last[sizeof(tail->last)];

	if (read_last(tail, last) == tail->last_size && !memcmp(last, tail->last, tail->last_size))
		return;
	tail->offset = tail->seen = 0;
	tail->last_size = 0;
	tail->parser = (MxJitParser){ tail->parser.handle, tail->parser.context,
				      .damaged = tail->parser.damaged };
}

bool mx_jit_tail_read(MxJitTail *tail, int64_t budget)
{
	uint8_t piece[PIECE_BYTES];

	if (!has_changed(tail))
		return true;
	restart_if_rewritten(tail);
	for (; budget > 0; budget -= PIECE_BYTES) {
		tail->parser.broken |= tail->offset >= MX_JIT_MAX_FILE_BYTES;
		if (tail->parser.broken)
			return true;

		ssize_t size = pread(tail->fd, piece, sizeof(piece), tail->offset);

		if (size <= 0)
			return true;

		MxCursor bytes = mx_cursor(piece, size);

		tail->parse(&tail->parser, &bytes);
		tail->seen = tail->offset + size;
		tail->offset += bytes.at - piece;
		tail->last_size = read_last(tail, tail->last);
		if (size < PIECE_BYTES)
			return true;
	}
	return false;
}
