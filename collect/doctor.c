/* Says what this user can record here, and what would allow more. */
#include "collect/subcommands.h"

#include <argp.h>
#include <stdio.h>

#include "collect/doctor/examine.h"
#include "common/base/text.h"

int mx_doctor_main(int argc, char **argv)
{
	static const struct argp parser = {
		.doc = "Says what this user can record on this machine, and what would allow more. "
		       "It changes nothing. The status is 1 if nothing can be recorded.",
	};
	g_autoptr(GError) error = NULL;
	MxFindings findings;

	argv[0] = "mx doctor";
	argp_err_exit_status = 2;
	argp_parse(&parser, argc, argv, 0, NULL, NULL);
	if (!mx_examine(&findings, &error)) {
		mx_text_say("%s", error->message);
		return 2;
	}

	g_autofree char *advice = mx_advise(&findings);

	fputs(advice, stdout);
	return findings.perf || findings.ptrace ? 0 : 1;
}
