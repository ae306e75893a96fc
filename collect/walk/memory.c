#include "collect/walk/memory.h"

#include <errno.h>

#include "collect/system/proc.h"

/* A thread that is exiting has no memory, though the others go on using it. */
static bool find_other_thread(MxMemory *memory)
{
	pid_t other = mx_proc_live_thread(memory->pid);

	memory->gone = !other || other == memory->thread;
	memory->thread = other ?: memory->pid;
	return !memory->gone;
}

static size_t gather_process(MxMemory *memory, const struct iovec *ranges, size_t count, void *out)
{
	struct iovec local = { out, 0 };
	ssize_t size;

	if (memory->gone)
		return 0;
	for (size_t i = 0; i < count; i++)
		local.iov_len += ranges[i].iov_len;
	while ((size = process_vm_readv(memory->thread, &local, 1, ranges, count, 0)) < 0) {
		memory->denied |= errno == EPERM;
		if (errno != ESRCH || !find_other_thread(memory))
			return 0;
	}
	return size;
}

static bool write_process(MxMemory *memory, uint64_t address, const void *bytes, size_t size)
{
	struct iovec local = { (void *)bytes, size }, remote = mx_memory_range(address, size);

	return !memory->gone &&
	       process_vm_writev(memory->thread, &local, 1, &remote, 1, 0) == (ssize_t)size;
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
