#include "display/web/views.h"

const MxProvider *const mx_view_providers[] = {
	&mx_provider_listing,       &mx_provider_listings,
	&mx_provider_listing_store, &mx_provider_summary,
	&mx_provider_warmup,        &mx_provider_marks,
	&mx_provider_resources,     NULL,
};
