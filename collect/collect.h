#pragma once

/** Runs `mx collect`; @argv[0] is "collect". Prints its own errors and returns the exit status. */
int mx_collect_main(int argc, char **argv);
