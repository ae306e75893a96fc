#pragma once

/**
 * Closes the descriptors above the standard three that mx has inherited. Those that a preloaded
 * library has opened in it, and will use or close again, are close-on-exec and stay.
 */
void mx_close_inherited(void);
