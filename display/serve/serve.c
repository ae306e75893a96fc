#include "display/serve/serve.h"

#include <glib.h>

int mx_serve_main(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv)
{
	return 2;
}
