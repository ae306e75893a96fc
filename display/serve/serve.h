#pragma once

/** Runs `mx serve`; @argv[0] is "serve". Prints its own errors and returns the exit status. */
int mx_serve_main(int argc, char **argv);
