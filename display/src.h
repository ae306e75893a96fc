#pragma once

/** `mx display src`; @words are those after it. Returns the exit status. */
int mx_display_src_main(char **words);
