#include "display/web/html.h"

#include <glib.h>

int mx_display_html_main(G_GNUC_UNUSED char **words)
{
	return 2;
}
