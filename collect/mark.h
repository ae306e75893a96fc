#pragma once

/** Runs `mx mark`; @argv[0] is "mark". Prints its own errors and returns the exit status. */
int mx_mark_main(int argc, char **argv);
