#include "collect/platform/command.h"

#include <glib.h>

int mx_platform_main(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv)
{
	return 2;
}
