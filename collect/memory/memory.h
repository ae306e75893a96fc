/*
 * The memory of the process being walked. It runs on while it is read, so every value is untrusted
 * and may be stale. Tests put saved or damaged memory behind the same interface.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <sys/uio.h>

#define MX_WORD UINT64_C(8)

/** Pages are a multiple of this everywhere, so such a block is either all mapped or not at all. */
#define MX_MIN_PAGE_BYTES 4096

typedef struct MxMemory MxMemory;

struct MxMemory {
	/** Reads the @count ranges into @out, end to end, and returns how many bytes it got. */
	size_t (*gather)(MxMemory *memory, const struct iovec *ranges, size_t count, void *out);
	bool (*write)(MxMemory *memory, uint64_t address, const void *bytes, size_t size);
	pid_t pid;
	pid_t thread; /* to read through: the first, until that exits */
	bool gone;    /* the process has exited: what was read before is the best there is */
	bool denied;  /* this user may not read it */
};

/** Holds no resource. Goes through /proc/PID/mem where a filter denies process_vm_readv(). */
MxMemory mx_memory_of_process(pid_t pid);

static inline struct iovec mx_memory_range(uint64_t address, size_t size)
{
	return (struct iovec){ (void *)address, size }; /* NOLINT(performance-no-int-to-ptr) */
}

/** Reads up to @size bytes, stopping at the first that is not mapped. */
size_t mx_memory_read_some(MxMemory *memory, uint64_t address, void *out, size_t size);

bool mx_memory_read(MxMemory *memory, uint64_t address, void *out, size_t size);

/** The word at @address, or 0 if it can't be read. */
uint64_t mx_memory_word(MxMemory *memory, uint64_t address);

/** Reads a C string, cut to fit @size with its NUL. It is empty if it can't be read. */
void mx_memory_string(MxMemory *memory, uint64_t address, char *out, size_t size);
