#pragma once

#include <stdint.h>
#include <sys/stat.h>

/** The inode that tells the caller's pid namespace from others, or 0. */
static inline uint64_t mx_pid_namespace(void)
{
	struct stat space;

	return stat("/proc/self/ns/pid", &space) == 0 ? space.st_ino : 0;
}
