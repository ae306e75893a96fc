#pragma once

/** Runs `mx archive`. */
int mx_archive_main(int argc, char **argv);
