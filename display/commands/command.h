/* One descriptor drives parsing, help, completion and what the shell does around a command. */
#pragma once

#include "display/commands/frontend.h"
#include "display/query/analysis.h"

#define MX_MAX_ARGUMENTS 4

typedef struct MxCommand MxCommand;

/** One use of a command. */
typedef struct {
	const MxCommand *command;
	MxFrontend *frontend;
	MxAnalysis *analysis;                    /* may be NULL for a standalone command */
	const char *arguments[MX_MAX_ARGUMENTS]; /* NULL if left out */
	const char *fault; /* a command that fails may point this into an argument */
} MxCall;

typedef enum {
	MX_COMMAND_SETTING = 1 << 0,     /* allowed in .mxrc, and before an experiment is open */
	MX_COMMAND_STANDALONE = 1 << 1,  /* needs no experiment */
	MX_COMMAND_FROM_START = 1 << 2,  /* on the command line, also holds for what comes before */
	MX_COMMAND_REST = 1 << 3,        /* the last required argument is the rest of the line */
	MX_COMMAND_REPEATABLE = 1 << 4,  /* allowed under foreach, as every report is */
	MX_COMMAND_HOISTED = 1 << 5,     /* on the command line, runs before all that are not */
	MX_COMMAND_OPENS = 1 << 6,       /* may open an experiment */
	MX_COMMAND_JUDGES = 1 << 7,      /* its status matters even if nobody reads its output */
	MX_COMMAND_PER_SIDE = 1 << 8,    /* it has no columns for sides, and is run for each */
	MX_COMMAND_SELECTS = 1 << 9,     /* it sets a condition, which bears its name */
	MX_COMMAND_OF_TIME = 1 << 10,    /* that condition chooses times and nothing else */
	MX_COMMAND_NUMBERED = 1 << 11,   /* it takes a list of numbers that each experiment gives */
	MX_COMMAND_NO_SAMPLES = 1 << 12, /* its metrics are not those of samples */
} MxCommandFlags;

typedef enum {
	MX_COMPLETE_NOTHING,
	MX_COMPLETE_FUNCTION,
	MX_COMPLETE_EXPRESSION,
	MX_COMPLETE_COMMAND,
	MX_COMPLETE_FILE,
} MxCompletion;

struct MxCommand {
	/** NULL, or the heading in the reference of this command and those that follow it. */
	const char *section;
	const char *name;
	const char *alias; /* or NULL */
	const char *usage; /* a word for each argument, in brackets if it is optional; or NULL */
	const char *help;
	unsigned flags;             /* MxCommandFlags */
	const char *const *choices; /* for the first argument; ends in NULL */
	MxCompletion completion;    /* for the arguments that have no choices */
	/** NULL, or whether this call is an exception to MX_COMMAND_PER_SIDE. */
	bool (*shows_all_sides)(const MxCall *call);
	/** What runs for it in `mx display src`, or NULL if that does not have it. */
	const MxCommand *in_src;
	const void *data; /* for functions that serve several commands */

	/* It has one of these. A report's table is named after it and printed for it. */
	MxTable *(*report)(MxCall *call, GError **error);
	bool (*run)(MxCall *call, GError **error);
};

/** In the order of `help`. Ends in NULL. */
extern const MxCommand *const mx_commands[];

/** The one of @commands that @word, in any letter case, names or is the only prefix of. */
const MxCommand *mx_command_find(const MxCommand *const *commands, const char *word,
				 GError **error);

typedef struct {
	unsigned required, optional;
} MxArity;

/** How many arguments the usage of @command has. */
MxArity mx_command_arity(const MxCommand *command);

/** The index of the one of @choices that @word is, or is the only prefix of; else -1. */
int mx_choice_find(const char *const *choices, const char *word, GError **error);

/** Sets @error for a fault at @where in an argument, and returns false. */
bool mx_call_fail(MxCall *call, const char *where, GError **error, const char *format, ...)
	G_GNUC_PRINTF(4, 5);

/** Whether a setting can't be checked, being for experiments yet unknown, as in an .mxrc. */
bool mx_call_is_for_any_experiment(const MxCall *call);
