/* Each has its name in argv[0], prints its own errors and returns the exit status. */
#pragma once

int mx_collect_main(int argc, char **argv);
int mx_doctor_main(int argc, char **argv);
int mx_mark_main(int argc, char **argv);
int mx_pause_main(int argc, char **argv); /* also `mx resume` */
int mx_platform_main(int argc, char **argv);
