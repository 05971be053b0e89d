#include <stdio.h>

#include "cmd/commands.h"
#include "doctor/routes.h"
#include "doctor/tools.h"
#include "util/signals.h"

struct doctor_options {
	const char *bundle;
	bool is_workload;
};

static const struct option_row options[] = {
	{ 0, "bundle", OPTION_TEXT, offsetof(struct doctor_options, bundle), "DIR",
	  "save what a bug report needs" },
	{ 0, TRIAL_OPTION, OPTION_FLAG, offsetof(struct doctor_options, is_workload) },
	{ 0 },
};

static bool examine(struct setup *setup, const char *folder, struct findings *findings,
		    struct error *error)
{
	struct bundle *bundle = folder ? bundle_open(folder, error) : NULL;

	if (folder && !bundle)
		return false;
	bool has_xctrace = tools_check_mac(setup, findings);
	tools_check_java(findings);
	if (has_xctrace && !signals_last())
		routes_check(setup, bundle, findings);
	if (bundle && !bundle_close(bundle, findings, error))
		return false;
	if (bundle)
		printf("\nSaved in %s, without the environment, your name or this Mac's.\n",
		       folder);
	return signals_check_ever(error);
}

static int run(char **argv)
{
	struct doctor_options chosen = { 0 };
	struct findings findings = { 0 };
	struct setup setup;
	struct error error;

	if (!options_parse_all(&cmd_doctor, argv, &chosen, &error))
		return commands_fail(&error);
	if (chosen.is_workload) {
		trial_be_workload();
		return 0;
	}
	signals_catch();
	bool ok = setup_load(&setup, &error) && examine(&setup, chosen.bundle, &findings, &error);
	setup_free(&setup);
	strings_free(&findings.lines);
	return ok ? findings.worst == FINDING_FAILURE : commands_fail(&error);
}

const struct command cmd_doctor = { "doctor", "[OPTION]...",
				    "Check this Mac, and count a loop whose counts are known",
				    options, run };
