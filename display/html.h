#pragma once

/** Runs `mx display html` on the @words that follow it, and returns the exit status. */
int mx_display_html_main(char **words);
