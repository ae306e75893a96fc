/* The bytes that the archive may still take under a size limit. Any thread may use it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/** A file takes whole blocks of the disk. */
#define MX_BLOCK_BYTES 4096

typedef struct {
	_Atomic int64_t left;
	atomic_bool has_refused;
} MxArchiveQuota;

static inline int64_t mx_in_blocks(int64_t size)
{
	return (size + MX_BLOCK_BYTES - 1) / MX_BLOCK_BYTES * MX_BLOCK_BYTES;
}

/** Whether a file of @size may get @more bytes. With a NULL @quota it may. */
static inline bool mx_archive_quota_take(MxArchiveQuota *quota, int64_t size, int64_t more)
{
	int64_t cost = mx_in_blocks(size + more) - mx_in_blocks(size);

	if (!quota || atomic_fetch_sub(&quota->left, cost) >= cost)
		return true;
	quota->left += cost;
	quota->has_refused = true;
	return false;
}
