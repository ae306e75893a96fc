#pragma once

/** Runs `mx platform`; @argv[0] is "platform". Prints its own errors and returns the exit status.
 */
int mx_platform_main(int argc, char **argv);
