/* Times a call on a file and names the file. Nothing here changes errno. */
#pragma once

#include <sys/types.h>

#include "collect/preload/buffer.h"

/** For a call that has no descriptor yet. */
#define MX_NO_DESCRIPTOR (-1)

/** Begins a call on @fd, which is named now since it may be closed meanwhile. */
MxMessage mx_file_begin(int fd);

/** Ends a call of @kind. A negative @result is an error, and another the bytes moved. */
void mx_file_end(MxMessage call, MxMessageKind kind, ssize_t result);

/** Ends a call on @path in @directory, which has opened the descriptor @result if it @opens. */
void mx_file_end_at(MxMessage call, int directory, const char *path, int result, bool opens);

/** Ends a call that has moved @result bytes from @source to the file that it began with. */
void mx_file_end_copy(MxMessage call, int source, ssize_t result);

/** Tells that @fd may refer to another file from now on. */
void mx_file_forget(int fd);

/** Points stdio's tables of functions to the library. */
void mx_streams_divert(void);
