/* Tells, without symbols, what part the last frame of each recorded stack plays in a runtime. */
#pragma once

#include "display/model/profile.h"

typedef enum {
	MX_ROLE_PLAIN,   /* no frame so far belongs to a runtime */
	MX_ROLE_SYSTEM,  /* the runtime has been entered, but no managed code */
	MX_ROLE_ENTRY,   /* the first managed frame */
	MX_ROLE_MANAGED, /* any later one */
	MX_ROLE_FOREIGN, /* the code of a native method, and what it calls outside the runtime */
	MX_ROLE_SERVICE, /* anything else below managed code */
} MxRole;

typedef struct {
	uint8_t role : 7; /* MxRole */
	bool truncated : 1;
	int8_t tier; /* TIER */
} MxStackRole;

/** One for each recorded stack. Free with g_free(). */
MxStackRole *mx_roles_find(const MxProfile *profile);

/** Whether @function of a runtime clears a new object, as compiled code does inline. */
bool mx_function_clears_object(MxCatalog *catalog, uint32_t function);
