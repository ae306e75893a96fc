/* Works out all that a page without a server may ask. */
#pragma once

#include "display/web/web.h"

/** The answers, as page/embedded.js reads them. They hold no markup. Free with free(). */
char *mx_web_embed(MxWeb *web, GError **error);
