#include "collect/memory/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "collect/system/proc.h"
#include "common/base/file.h"

/* A thread that is exiting has no memory, though the others go on using it. */
static bool find_other_thread(MxMemory *memory)
{
	pid_t other = mx_proc_live_thread(memory->pid);

	memory->gone = !other || other == memory->thread;
	memory->thread = other ?: memory->pid;
	return !memory->gone;
}

/* What a seccomp filter answers. It may deny the system calls and still leave /proc/PID/mem. */
static bool may_be_filtered(void)
{
	return errno == EPERM || errno == EACCES || errno == ENOSYS;
}

static bool has_exited(const MxMemory *memory)
{
	MxProcStat stat;

	return !mx_proc_stat(memory->pid, memory->thread, &stat) || stat.exiting;
}

/* Fails with EPERM and ESRCH where process_vm_readv() would. */
static int open_memory_file(const MxMemory *memory, int flags)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/mem", memory->thread);

	int fd = open(path, flags | O_CLOEXEC);

	/* The file of a thread that has given up its memory belongs to root. */
	if (fd < 0 && (errno == EACCES || errno == EPERM || errno == ENOENT))
		errno = has_exited(memory) ? ESRCH : EPERM;
	return fd;
}

static ssize_t read_by_file(const MxMemory *memory, const struct iovec *ranges, size_t count,
			    uint8_t *out)
{
	mx_autofd int fd = open_memory_file(memory, O_RDONLY);
	ssize_t total = 0;

	if (fd < 0)
		return -1;
	for (const struct iovec *range = ranges; range < ranges + count; range++) {
		ssize_t size = pread(fd, out + total, range->iov_len, (off_t)range->iov_base);

		/* An address that is not mapped is an error. The file ends at an exit or exec. */
		if (!size && range->iov_len && !total && has_exited(memory)) {
			errno = ESRCH;
			return -1;
		}
		total += MAX(size, 0);
		if (size != (ssize_t)range->iov_len)
			break;
	}
	return total;
}

static ssize_t read_thread(const MxMemory *memory, const struct iovec *ranges, size_t count,
			   void *out)
{
	struct iovec local = { out, 0 };

	for (size_t i = 0; i < count; i++)
		local.iov_len += ranges[i].iov_len;

	ssize_t size = process_vm_readv(memory->thread, &local, 1, ranges, count, 0);

	return size < 0 && may_be_filtered() ? read_by_file(memory, ranges, count, out) : size;
}

static size_t gather_process(MxMemory *memory, const struct iovec *ranges, size_t count, void *out)
{
	ssize_t size;

	if (memory->gone)
		return 0;
	while ((size = read_thread(memory, ranges, count, out)) < 0) {
		memory->denied |= errno == EPERM;
		if (errno != ESRCH || !find_other_thread(memory))
			return 0;
	}
	return size;
}

static bool write_process(MxMemory *memory, uint64_t address, const void *bytes, size_t size)
{
	struct iovec local = { (void *)bytes, size }, remote = mx_memory_range(address, size);

	if (memory->gone)
		return false;

	ssize_t written = process_vm_writev(memory->thread, &local, 1, &remote, 1, 0);

	if (written < 0 && may_be_filtered()) {
		mx_autofd int fd = open_memory_file(memory, O_WRONLY);

		written = fd < 0 ? -1 : pwrite(fd, bytes, size, (off_t)address);
	}
	return written == (ssize_t)size;
}

MxMemory mx_memory_of_process(pid_t pid)
{
	return (MxMemory){
		.gather = gather_process, .write = write_process, .pid = pid, .thread = pid
	};
}

size_t mx_memory_read_some(MxMemory *memory, uint64_t address, void *out, size_t size)
{
	struct iovec range = mx_memory_range(address, size);

	return size ? memory->gather(memory, &range, 1, out) : 0;
}

bool mx_memory_read(MxMemory *memory, uint64_t address, void *out, size_t size)
{
	return mx_memory_read_some(memory, address, out, size) == size;
}

uint64_t mx_memory_word(MxMemory *memory, uint64_t address)
{
	uint64_t word;

	return mx_memory_read(memory, address, &word, sizeof(word)) ? word : 0;
}

void mx_memory_string(MxMemory *memory, uint64_t address, char *out, size_t size)
{
	out[mx_memory_read_some(memory, address, out, size - 1)] = '\0';
}
