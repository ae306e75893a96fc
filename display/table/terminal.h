#pragma once

typedef struct {
	unsigned rows, columns;
} MxTerminal;

/** Zeros unless @fd is a terminal of known size, not a dumb one, with mx in its foreground. */
MxTerminal mx_terminal_of(int fd);
