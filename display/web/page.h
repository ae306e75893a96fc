#pragma once

#include <glib.h>

/** An HTML page whose content security policy allows only @script and @style. */
GBytes *mx_web_document(const char *script, const char *style, const char *answers);

/** The viewer that holds the @answers of mx_web_embed(), or with NULL asks a server. */
GBytes *mx_web_page_with(const char *answers);
