#pragma once

/** `mx pause` and `mx resume`, of which argv[0] says which. */
int mx_pause_main(int argc, char **argv);
