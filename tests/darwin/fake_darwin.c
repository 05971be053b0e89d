/*
 * macOS's calls, with their quirks, on top of /proc. Sysctls, cycles and instructions come from
 * the file that SIMULATED_KERNEL names, which tests/sim/mac.py writes.
 */
#include <errno.h>
#include <glob.h>
#include <libproc.h>
#include <limits.h>
#include <locale.h>
#include <mach/mach_time.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/sysctl.h>
#include <sys/wait.h>
#include <time.h>

#define TICK_NUMER 125
#define TICK_DENOM 3
#define TEXT_SIZE 65536

/* Fields of /proc/PID/stat, counted from the one after the state. */
enum { PPID = 0, MINFLT = 6, CMINFLT, MAJFLT, CUTIME = 12, CSTIME, FIELDS };

static size_t slurp(const char *path, char *text, size_t size)
{
	FILE *file = path ? fopen(path, "re") : NULL;
	size_t length = file ? fread(text, 1, size - 1, file) : 0;

	if (file)
		fclose(file);
	text[length] = '\0';
	return length;
}

static size_t slurp_proc(int pid, const char *name, char *text, size_t size)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
	return slurp(path, text, size);
}

/* What follows the name on the first such line after `from`, which may be NULL. */
static char *find_setting(const char *name, const char *from)
{
	static char settings[TEXT_SIZE];
	char label[64];

	if (!settings[0]) {
		settings[0] = '\n';
		slurp(getenv("SIMULATED_KERNEL"), settings + 1, sizeof(settings) - 1);
	}
	snprintf(label, sizeof(label), "\n%s ", name);
	char *line = strstr(from ? from : settings, label);
	return line ? line + strlen(label) : NULL;
}

static bool is_set(const char *name)
{
	const char *value = find_setting(name, NULL);

	return value && *value == '1';
}

int sysctlbyname(const char *name, void *value, size_t *size, void *update, size_t update_size)
{
	const char *text = find_setting(name, NULL);
	char *end;

	if (!text) {
		errno = ENOENT;
		return -1;
	}
	uint32_t number = (uint32_t)strtoul(text, &end, 10);
	if (*end == '\n')
		memcpy(value, &number, *size = sizeof(number));
	else
		*size = 1 + (size_t)snprintf(value, *size, "%.*s", (int)strcspn(text, "\n"), text);
	return 0;
}

size_t fake_confstr(int name, char *buffer, size_t size)
{
	return sysctlbyname("temp", buffer, &size, NULL, 0) == 0 ? size : 0;
}

int mach_timebase_info(mach_timebase_info_data_t *info)
{
	*info = is_set("sysctl.proc_translated") ?
			(mach_timebase_info_data_t){ 1, 1 } :
			(mach_timebase_info_data_t){ TICK_NUMER, TICK_DENOM };
	return 0;
}

/* Returns the state, or 0 if the process is gone. */
static char read_stat(int pid, uint64_t *fields)
{
	char text[1024];

	slurp_proc(pid, "stat", text, sizeof(text));
	char *next = strrchr(text, ')');
	if (!next)
		return 0;
	char state = next[2];
	next += 3;
	for (int i = 0; i < FIELDS; i++)
		fields[i] = strtoull(next, &next, 10);
	return state;
}

/* Each phase is a start in CPU time, a frequency and an IPC. */
static void apply_model(double cpu_ns, struct rusage_info_v4 *usage)
{
	for (char *phase = find_setting("phase", NULL); phase;) {
		locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
		double start = strtod_l(phase, &phase, plain);
		double ghz = strtod_l(phase, &phase, plain);
		double ipc = strtod_l(phase, &phase, plain);

		phase = find_setting("phase", phase);
		double end = phase ? strtod_l(phase, NULL, plain) : cpu_ns;
		double span = (end < cpu_ns ? end : cpu_ns) - start;
		if (span > 0) {
			usage->ri_cycles += (uint64_t)(span * ghz);
			usage->ri_instructions += (uint64_t)(span * ghz * ipc);
		}
		freelocale(plain);
	}
}

/* Works on a zombie. Times are in ticks; children's cycles are never included. */
int proc_pid_rusage(int pid, int flavor, rusage_info_t *buffer)
{
	struct rusage_info_v4 *usage = (struct rusage_info_v4 *)buffer;
	uint64_t fields[FIELDS];
	struct timespec used;
	clockid_t clock;

	if (is_set("setuid") && pid != getpid())
		return -1;
	if (flavor != RUSAGE_INFO_V4 || clock_getcpuclockid(pid, &clock) != 0 ||
	    clock_gettime(clock, &used) != 0 || !read_stat(pid, fields))
		return -1;
	uint64_t ns = (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
	uint64_t ticks = ns * TICK_DENOM / TICK_NUMER;
	uint64_t child_ns = (fields[CUTIME] + fields[CSTIME]) * 10000000;
	*usage = (struct rusage_info_v4){
		.ri_user_time = ticks - ticks / 4,
		.ri_system_time = ticks / 4,
		.ri_child_user_time = child_ns * TICK_DENOM / TICK_NUMER,
		.ri_child_system_time = fields[CMINFLT] > 0,
	};
	if (is_set("kern.monotonic.supported"))
		apply_model((double)ns, usage);
	return 0;
}

/* Only the main thread's, where macOS would have every thread's. */
static int32_t read_switches(int pid)
{
	char text[4096];
	long count = 0;

	slurp_proc(pid, "status", text, sizeof(text));
	for (char *next = text; (next = strstr(next, "ctxt_switches:"));)
		count += strtol(strchr(next, ':') + 1, &next, 10);
	return (int32_t)count;
}

/* Returns a size, or 0 on failure, as for a zombie. */
int proc_pidinfo(int pid, int flavor, uint64_t argument, void *buffer, int size)
{
	uint64_t fields[FIELDS];
	char state = read_stat(pid, fields);

	if (!state || state == 'Z')
		return 0;
	if (flavor == PROC_PIDT_SHORTBSDINFO) {
		((struct proc_bsdshortinfo *)buffer)->pbsi_ppid = (uint32_t)fields[PPID];
		return sizeof(struct proc_bsdshortinfo);
	}
	*(struct proc_taskinfo *)buffer =
		(struct proc_taskinfo){ (int32_t)(fields[MINFLT] + fields[MAJFLT]),
					(int32_t)fields[MAJFLT], read_switches(pid) };
	return sizeof(struct proc_taskinfo);
}

/* Takes bytes, returns a number of pids. */
int proc_listchildpids(pid_t parent, void *buffer, int size)
{
	char pattern[64];
	char text[4096];
	glob_t files = { 0 };
	int count = 0;
	long child;

	snprintf(pattern, sizeof(pattern), "/proc/%d/task/*/children", (int)parent);
	glob(pattern, 0, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		slurp(files.gl_pathv[i], text, sizeof(text));
		for (char *next = text;
		     count < size / (int)sizeof(pid_t) && (child = strtol(next, &next, 10));)
			((pid_t *)buffer)[count++] = (pid_t)child;
	}
	globfree(&files);
	return count;
}

int proc_pidpath(int pid, void *buffer, uint32_t size)
{
	char link[64];

	snprintf(link, sizeof(link), "/proc/%d/exe", pid);
	return size >= PATH_MAX && realpath(link, buffer) ? (int)strlen(buffer) : 0;
}

/* Returns a size. */
int proc_listpidspath(uint32_t type, uint32_t id, const char *path, uint32_t flags, void *buffer,
		      int size)
{
	char target[PATH_MAX];
	glob_t links = { 0 };
	int found = 0;

	glob("/proc/[1-9]*/fd/*", 0, NULL, &links);
	for (size_t i = 0; type == PROC_PGRP_ONLY && !found && i < links.gl_pathc; i++) {
		pid_t pid = (pid_t)strtol(links.gl_pathv[i] + strlen("/proc/"), NULL, 10);

		if (getpgid(pid) == (pid_t)id && realpath(links.gl_pathv[i], target) &&
		    strcmp(target, path) == 0)
			((pid_t *)buffer)[found++] = pid;
	}
	globfree(&links);
	return found * (int)sizeof(pid_t);
}

/* KERN_PROCARGS2: argc, the executable's path, padding, the arguments, the environment. */
int sysctl(int *name, unsigned length, void *value, size_t *size, void *update, size_t update_size)
{
	static const char path[] = "/path/of/executable\0\0\0";
	char *reply = value;
	size_t used = sizeof(int) + sizeof(path);
	int count = 0;

	if (length != 3 || name[0] != CTL_KERN || name[1] != KERN_PROCARGS2 || *size < TEXT_SIZE)
		return -1;
	memcpy(reply + sizeof(int), path, sizeof(path));
	for (size_t end = used + slurp_proc(name[2], "cmdline", reply + used, *size / 2);
	     used < end; used++)
		count += !reply[used];
	memcpy(reply, &count, sizeof(count));
	*size = used + slurp_proc(name[2], "environ", reply + used, *size - used);
	return 0;
}

/* The program is loaded but has not run, and a failed exec is the caller's error. */
int fake_posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
		     const posix_spawnattr_t *attributes, char *const *argv, char *const *envp)
{
	short flags = 0;
	int status;

	posix_spawnattr_getflags(attributes, &flags);
	if (actions || flags != POSIX_SPAWN_START_SUSPENDED)
		return EINVAL;
	*pid = fork();
	if (*pid == 0) {
		if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0)
			execve(path, argv, envp);
		_exit(errno);
	}
	if (*pid < 0 || waitpid(*pid, &status, 0) < 0)
		return errno;
	if (WIFEXITED(status))
		return WEXITSTATUS(status);
	ptrace(PTRACE_DETACH, *pid, NULL, (long)SIGSTOP);
	waitpid(*pid, NULL, WUNTRACED);
	return 0;
}
