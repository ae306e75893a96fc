#include "display/web/provider.h"

const MxProvider *const mx_view_providers[] = { NULL };
