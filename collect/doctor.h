#pragma once

/** `mx doctor`, with @argv[0] being "doctor". Returns the exit status. */
int mx_doctor_main(int argc, char **argv);
