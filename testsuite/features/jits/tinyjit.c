/*
 * A JIT that does as its arguments say, in order:
 *   map, dump      open a perf map (to append to it) or a jitdump
 *   hold           write nothing to the file until the exit
 *   NAME=SLOT      generate NAME in that slot, and list it
 *   move=SLOT      move the last code there
 *   run=SLOT       run the code there for a while, and print the CPU time under its name
 *   raw=TEXT       write TEXT to the file
 *   await=FILE     sleep until FILE exists
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include <mx.h>

#define SLOTS 8
#define SLOT_BYTES 64

/* push rbp; mov rbp, rsp; 1: dec rdi; jnz 1b; pop rbp; ret */
static const uint8_t loop[] = { 0x55, 0x48, 0x89, 0xe5, 0x48, 0xff, 0xcf, 0x75, 0xfb, 0x5d, 0xc3 };

static uint8_t *slots;
static const char *names[SLOTS];
static FILE *file;
static int is_dump, holds, last_slot;
static uint64_t last_index;

static uint64_t read_clock(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static void open_file(int dump)
{
	static char buffer[1 << 16];
	char path[64];

	is_dump = dump;
	snprintf(path, sizeof(path), dump ? "jit-%d.dump" : "/tmp/perf-%d.map", getpid());
	if (!(file = fopen(path, dump ? "w+" : "a")))
		exit(1);
	setvbuf(file, buffer, _IOFBF, sizeof(buffer));
	if (!dump)
		return;
	fwrite((uint32_t[]){ 0x4a695444, 1, 40, 62, 0, getpid() }, 4, 6, file);
	fwrite((uint64_t[]){ read_clock(CLOCK_MONOTONIC), 0 }, 8, 2, file);
	mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(file), 0);
}

static void begin_record(uint32_t kind, size_t size)
{
	fwrite((uint32_t[]){ kind, 24 + size }, 4, 2, file);
	fwrite((uint64_t[]){ read_clock(CLOCK_MONOTONIC) }, 8, 1, file);
	fwrite((uint32_t[]){ getpid(), getpid() }, 4, 2, file);
}

static uint64_t address(int slot)
{
	return (uintptr_t)(slots + slot * SLOT_BYTES);
}

/* A perf map has no times, so an entry counts from when mx last looked. */
static void generate(const char *name, int slot)
{
	/* mx has a whole round between two answers. */
	mx_resume();
	mx_resume();
	names[last_slot = slot] = name;
	if (is_dump) {
		begin_record(0, 32 + strlen(name) + 1 + sizeof(loop));
		fwrite((uint64_t[]){ address(slot), address(slot), sizeof(loop), ++last_index }, 8,
		       4, file);
		fwrite(name, 1, strlen(name) + 1, file);
		fwrite(loop, 1, sizeof(loop), file);
	} else if (file) {
		fprintf(file, "%lx %zx %s\n", address(slot), sizeof(loop), name);
	}
}

static void move(int slot)
{
	begin_record(1, 40);
	fwrite((uint64_t[]){ address(slot), address(last_slot), address(slot), sizeof(loop),
			     last_index },
	       8, 5, file);
	names[slot] = names[last_slot];
	names[last_slot] = NULL;
	last_slot = slot;
}

static __attribute__((noipa)) void run(int slot)
{
	uint64_t start = read_clock(CLOCK_THREAD_CPUTIME_ID), used;

	while ((used = read_clock(CLOCK_THREAD_CPUTIME_ID) - start) < 80000000)
		((void (*)(uint64_t))address(slot))(500000);
	printf("%s %f\n", names[slot] ?: "unnamed", used / 1e9);
}

static void obey(const char *word, const char *value)
{
	if (!strcmp(word, "map") || !strcmp(word, "dump"))
		open_file(*word == 'd');
	else if (!strcmp(word, "hold"))
		holds = 1;
	else if (!strcmp(word, "move"))
		move(atoi(value));
	else if (!strcmp(word, "run"))
		run(atoi(value));
	else if (!strcmp(word, "raw"))
		fputs(value, file);
	else if (!strcmp(word, "await"))
		while (access(value, F_OK))
			usleep(10000);
	else
		generate(word, atoi(value));
}

int main(int argc, char **argv)
{
	setlinebuf(stdout);
	slots = mmap(NULL, SLOTS * SLOT_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC,
		     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	for (int slot = 0; slot < SLOTS; slot++)
		memcpy(slots + slot * SLOT_BYTES, loop, sizeof(loop));
	printf("pid %d\n", getpid());
	for (int i = 1; i < argc; i++) {
		char *value = argv[i];
		const char *word = strsep(&value, "=");

		obey(word, value);
		if (file && !holds)
			fflush(file);
	}
	return 0;
}
