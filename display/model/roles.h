/* Tells, without symbols, what part the last frame of each recorded stack plays in a runtime. */
#pragma once

#include "display/model/profile.h"

typedef enum {
	MX_ROLE_PLAIN,   /* no frame so far belongs to a JVM */
	MX_ROLE_SYSTEM,  /* the JVM has been entered, but no managed code */
	MX_ROLE_ENTRY,   /* the first managed frame */
	MX_ROLE_MANAGED, /* any later one */
	MX_ROLE_FOREIGN, /* the code of a native method, and what it calls outside the runtime */
	MX_ROLE_SERVICE, /* anything else below managed code */
	MX_ROLE_PYTHON_ENTRY, /* the first Python frame, if only the interpreter leads to it */
	MX_ROLE_PYTHON,       /* any other */
	MX_ROLE_EVALUATOR,    /* the interpreter's native code, where it works for Python frames */
	MX_ROLE_TRAMPOLINE, /* the stub of -X perf, which has the name of the Python frame after it
			     */
	MX_ROLES,
} MxRole;

typedef struct {
	uint8_t role : 7; /* MxRole */
	bool truncated : 1;
	int8_t tier; /* TIER */
} MxStackRole;

typedef enum {
	MX_VIEW_USER,
	MX_VIEW_EXPERT,
	MX_VIEW_MACHINE,
	MX_VIEW_MODES,
} MxViewMode;

/** What a view does with the last frame of a recorded stack. */
typedef enum {
	MX_ACTION_SHOW,
	MX_ACTION_FOLD,        /* into its caller */
	MX_ACTION_SHOW_ALONE,  /* without its callers */
	MX_ACTION_SYSTEM,      /* the whole stack is <JVM-System> */
	MX_ACTION_SHOW_SERVICE /* unless it clears a new object */
} MxAction;

MxAction mx_role_action(MxRole role, MxViewMode mode, bool in_kernel);

/** One for each recorded stack. Free with g_free(). */
MxStackRole *mx_roles_find(const MxProfile *profile);

/** Whether @function of a runtime clears a new object, as compiled code does inline. */
bool mx_function_clears_object(MxCatalog *catalog, uint32_t function);
