/* What the shell's completion needs to know about the commands of mx display. */
#pragma once

/**
 * @words follow `mx display`, end with the one being typed, and then in NULL. Prints a line that
 * says which paths fit there, `experiments`, `files` or `none`, and then the words that do.
 */
int mx_complete_display_main(char **words);
