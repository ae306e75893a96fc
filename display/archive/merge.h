#pragma once

/** Runs `mx merge`. */
int mx_merge_main(int argc, char **argv);
