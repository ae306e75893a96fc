#include "collect/walk/jit/tail.h"

#include <unistd.h>

#define PIECE_BYTES (64 << 10)

G_STATIC_ASSERT(PIECE_BYTES > MX_JIT_MAX_REST);

MxJitFeed *mx_jit_feed_new(int fd, MxJitParseFunc parse, MxJitEntryFunc handle, void *context)
{
	MxJitFeed feed = { .fd = fd,
			   .parse = parse,
			   .parser = { .handle = handle, .context = context } };

	fstat(fd, &feed.status);
	return g_memdup2(&feed, sizeof(feed));
}

void mx_jit_feed_free(MxJitFeed *feed)
{
	close(feed->fd);
	g_free(feed);
}

static size_t read_last(const MxJitFeed *feed, uint8_t *bytes)
{
	int64_t size = MIN(feed->seen, (int64_t)sizeof(feed->last));
	ssize_t got = pread(feed->fd, bytes, size, feed->seen - size);

	return MAX(got, 0);
}

void mx_jit_feed_skip(MxJitFeed *feed)
{
	feed->offset = feed->seen = feed->status.st_size;
	feed->last_size = read_last(feed, feed->last);
}

static bool has_changed(MxJitFeed *feed)
{
	struct stat old = feed->status, *now = &feed->status;

	return fstat(feed->fd, now) == 0 &&
	       (now->st_size != feed->seen || now->st_mtim.tv_sec != old.st_mtim.tv_sec ||
		now->st_mtim.tv_nsec != old.st_mtim.tv_nsec);
}

static void restart_if_rewritten(MxJitFeed *feed)
{
	uint8_t last[sizeof(feed->last)];

	if (read_last(feed, last) == feed->last_size && !memcmp(last, feed->last, feed->last_size))
		return;
	feed->offset = feed->seen = 0;
	feed->last_size = 0;
	feed->parser = (MxJitParser){ feed->parser.handle, feed->parser.context,
				      .damaged = feed->parser.damaged };
}

bool mx_jit_feed_read(MxJitFeed *feed, int64_t budget)
{
	uint8_t piece[PIECE_BYTES];

	if (!has_changed(feed))
		return true;
	restart_if_rewritten(feed);
	for (; budget > 0; budget -= PIECE_BYTES) {
		feed->parser.broken |= feed->offset >= MX_JIT_MAX_FILE_BYTES;
		if (feed->parser.broken)
			return true;

		ssize_t size = pread(feed->fd, piece, sizeof(piece), feed->offset);

		if (size <= 0)
			return true;

		MxCursor bytes = mx_cursor(piece, size);

		feed->parse(&feed->parser, &bytes);
		feed->seen = feed->offset + size;
		feed->offset += bytes.at - piece;
		feed->last_size = read_last(feed, feed->last);
		if (size < PIECE_BYTES)
			return true;
	}
	return false;
}
