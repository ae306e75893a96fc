/*
 * stdio reaches the kernel through tables of functions inside the C library, where preloading has
 * no effect. Tracing there sees every stream function, inline or not, and the real system calls.
 */

#include <link.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "collect/preload/files.h"

ssize_t real_read(FILE *stream, void *to, ssize_t size) __asm__("_IO_file_read");
ssize_t real_write(FILE *stream, const void *from, ssize_t size) __asm__("_IO_file_write");
off_t real_seek(FILE *stream, off_t to, int whence) __asm__("_IO_file_seek");
int real_close(FILE *stream) __asm__("_IO_file_close");

static ssize_t read_stream(FILE *stream, void *to, ssize_t size)
{
	MxMessage call = mx_file_begin(stream->_fileno);
	ssize_t result = real_read(stream, to, size);

	mx_file_end(call, MX_MESSAGE_READ, result);
	return result;
}

static ssize_t write_stream(FILE *stream, const void *from, ssize_t size)
{
	MxMessage call = mx_file_begin(stream->_fileno);
	ssize_t result = real_write(stream, from, size);

	mx_file_end(call, MX_MESSAGE_WRITE, size && !result ? -1 : result);
	return result;
}

static off_t seek_stream(FILE *stream, off_t to, int whence)
{
	MxMessage call = mx_file_begin(stream->_fileno);
	off_t result = real_seek(stream, to, whence);

	mx_file_end(call, MX_MESSAGE_OTHER, result);
	return result;
}

static int close_stream(FILE *stream)
{
	MxMessage call = mx_file_begin(stream->_fileno);
	int result = real_close(stream);

	mx_file_end(call, MX_MESSAGE_OTHER, result);
	mx_file_forget(stream->_fileno);
	return result;
}

/* Most tables have no symbol, but in each these four follow one another. */
static void divert_tables(void **start, void **end)
{
	for (void **slot = start; slot + 4 <= end; slot++) {
		if (slot[0] != real_read || slot[1] != real_write || slot[2] != real_seek)
			continue;
		slot[0] = read_stream;
		slot[1] = write_stream;
		slot[2] = seek_stream;
		if (slot[3] == real_close)
			slot[3] = close_stream;
	}
}

static int divert_if_libc(struct dl_phdr_info *info, size_t size, void *context)
{
	uintptr_t page = (uintptr_t)getpagesize(), relro_start = 0, relro_end = 0;
	const Elf64_Phdr *end = info->dlpi_phdr + info->dlpi_phnum;
	bool is_libc = false;

	(void)size, (void)context;
	for (const Elf64_Phdr *part = info->dlpi_phdr; part < end; part++) {
		uintptr_t start = info->dlpi_addr + part->p_vaddr;

		is_libc |= part->p_type == PT_LOAD && (uintptr_t)real_read - start < part->p_memsz;
		if (part->p_type == PT_GNU_RELRO) {
			relro_start = start & -page;
			relro_end = (start + part->p_memsz) & -page;
		}
	}
	if (!is_libc ||
	    mprotect((void *)relro_start, relro_end - relro_start, PROT_READ | PROT_WRITE) < 0)
		return is_libc;
	for (const Elf64_Phdr *part = info->dlpi_phdr; part < end; part++) {
		void **start = (void **)((info->dlpi_addr + part->p_vaddr) & -sizeof(void *));

		if (part->p_type == PT_LOAD && part->p_flags & PF_W)
			divert_tables(start, start + part->p_filesz / sizeof(void *));
	}
	mprotect((void *)relro_start, relro_end - relro_start, PROT_READ);
	return true;
}

void mx_streams_divert(void)
{
	dl_iterate_phdr(divert_if_libc, NULL);
}
