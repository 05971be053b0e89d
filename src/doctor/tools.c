#include "doctor/tools.h"

#include <stdlib.h>
#include <string.h>

#include "util/regex.h"
#include "util/settings.h"
#include "util/subprocess.h"
#include "xctrace/leaks.h"

/* What the command printed, or NULL if it failed. */
static char *ask(const char *const *words)
{
	struct strings argv = { 0 };
	struct error ignored;
	bool succeeded;

	strings_add_all(&argv, words);
	char *output = subprocess_ask(argv.at, &succeeded, &ignored);
	strings_free(&argv);
	if (succeeded)
		return output;
	free(output);
	return NULL;
}

static void check_system(const struct machine *machine, struct findings *findings)
{
	findings_add(findings, FINDING_OK, "version", PACKAGE_NAME " " PACKAGE_VERSION);
	findings_add(findings, FINDING_OK, "system", "%s, %s%s%s%s", machine->cpu,
		     machine->is_mac ? "macOS build " : "", machine->os_build,
		     machine->is_virtual ? ", a virtual machine" : "",
		     machine->is_translated ? ", under Rosetta" : "");
	if (machine->has_counters)
		findings_add(findings, FINDING_OK, "kernel counters", "cycles and instructions");
	else
		findings_add(findings, FINDING_WARNING, "kernel counters",
			     "none, so sampled counts are not calibrated; use a real Mac");
}

static void check_chip(const struct setup *setup, struct findings *findings)
{
	size_t mapped = 0;

	if (!setup->kpep) {
		findings_add(findings, FINDING_FAILURE, "chip", "%s", setup->no_pmu.text);
		return;
	}
	for (size_t i = 0; i < generic_event_count; i++)
		mapped += generic_map(&generic_events[i], setup->kpep) != NULL;
	findings_add(findings, FINDING_OK, "chip",
		     "%s: %zu native events, %zu of perf's names (kpep file %s)", setup->kpep->chip,
		     setup->kpep->events.count, mapped, setup->kpep_path);
}

static void check_developer_mode(struct findings *findings)
{
	char *status = ask((const char *[]){ "DevToolsSecurity", "-status", NULL });

	if (status && strstr(status, "enabled"))
		findings_add(findings, FINDING_OK, "developer mode", "on");
	else
		findings_add(findings, FINDING_WARNING, "developer mode",
			     "%s; if no counters are recorded, run 'sudo DevToolsSecurity -enable'",
			     status ? "off" : "unknown");
	free(status);
}

static void check_leaks(struct findings *findings)
{
	struct strings paths = { 0 };

	leaks_list(&paths);
	if (paths.count)
		findings_add(findings, FINDING_WARNING, "leftovers",
			     "%zu of xctrace's temporary files, such as %s; delete them while "
			     "nothing is recording",
			     paths.count, paths.at[0]);
	strings_free(&paths);
}

bool tools_check_mac(struct setup *setup, struct findings *findings)
{
	struct xctrace *xctrace = &setup->xctrace;
	struct error error;

	check_system(&setup->machine, findings);
	check_chip(setup, findings);
	bool runs = xctrace_locate(xctrace, &setup->machine, &error) &&
		    xctrace_identify(xctrace, &error);
	if (runs)
		findings_add(findings, FINDING_OK, "Xcode", "%u, build %s, licence accepted (%s)",
			     xctrace->xcode, xctrace->build, xctrace->path);
	else
		findings_add(findings, FINDING_FAILURE, "Xcode", "%s", error.text);
	check_developer_mode(findings);
	check_leaks(findings);
	return runs;
}

/* Without a disassembler, JDK 13 and later print hex dumps under [MachCode]. */
static void check_disassembler(const char *java, struct findings *findings)
{
	char *listing = ask((const char *[]){
		java, "-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintAssembly", "-Xcomp",
		"-XX:CompileCommand=quiet",
		"-XX:CompileCommand=compileonly,java.lang.String::length", "-version", NULL });

	if (listing && regex_test("\\[Disassembly]|Loaded disassembler", listing) &&
	    !strstr(listing, "[MachCode]"))
		findings_add(findings, FINDING_OK, "disassembler", "hsdis works");
	else
		findings_add(findings, FINDING_WARNING, "disassembler",
			     "none, so perfasm shows hot methods but not instructions; put an "
			     "hsdis library into the JDK's lib/server folder");
	free(listing);
}

void tools_check_java(struct findings *findings)
{
	const char *home = settings_get("JAVA_HOME");
	char *java = home ? xasprintf("%s/bin/java", home) : xstrdup("java");
	char *banner = ask((const char *[]){ java, "-version", NULL });
	char *version = banner ? regex_extract("(.* version \".*)", banner) : NULL;

	if (version) {
		findings_add(findings, FINDING_OK, "Java", "%s", version);
		check_disassembler(java, findings);
	} else {
		findings_add(findings, FINDING_WARNING, "Java",
			     "'%s' does not run; for JMH, install a JDK or set JAVA_HOME", java);
	}
	free(version);
	free(banner);
	free(java);
}
