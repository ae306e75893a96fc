#pragma once

/** Runs `mx display`; @argv[0] is "display". Prints its own errors and returns the exit status. */
int mx_display_main(int argc, char **argv);
