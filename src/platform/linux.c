#include "platform/platform.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/file.h"
#include "util/message.h"

/* Fields of /proc/PID/stat, numbered as in proc(5). */
enum { PPID = 4, MINFLT = 10, CMINFLT, MAJFLT, CUTIME = 16, CSTIME, STAT_FIELDS };

const char platform_cache_home[] = ".cache";

struct thread_switches {
	pid_t tid;
	uint64_t count;
};

/* Linux forgets a thread's switches when it exits, so the last count of each is kept. */
struct watch {
	pid_t pid;
	uint64_t switches;
	VECTOR(struct thread_switches) threads;
};

void platform_describe(struct machine *machine)
{
	struct utsname system = { 0 };

	uname(&system);
	*machine = (struct machine){ 0 };
	snprintf(machine->cpu, sizeof(machine->cpu), "%s", system.machine);
	snprintf(machine->os_build, sizeof(machine->os_build), "Linux %s", system.release);
}

const char *platform_user_temp(void)
{
	return NULL;
}

int platform_spawn_held(const char *path, char *const *argv, pid_t *pid)
{
	*pid = fork();
	if (*pid < 0)
		return errno;
	if (*pid > 0)
		return waitpid(*pid, NULL, WUNTRACED) < 0 ? errno : 0;
	raise(SIGSTOP);
	execvp(path, argv);
	message_print(stderr, "cannot run '%s': %s; check that it is a program for this system",
		      argv[0], strerror(errno));
	_exit(255);
}

static char *read_proc(pid_t pid, const char *name, size_t *length)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", (int)pid, name);
	return file_read(path, length);
}

static void list_proc(pid_t pid, const char *name, struct strings *paths)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", (int)pid, name);
	file_list(path, "*", paths);
}

static pid_t pid_of(const char *path)
{
	return (pid_t)strtol(string_basename(path), NULL, 10);
}

static bool read_stat(pid_t pid, uint64_t fields[STAT_FIELDS])
{
	char *text = read_proc(pid, "stat", NULL);
	char *next = text ? strrchr(text, ')') : NULL; /* the name may hold anything */
	bool found = next != NULL;

	if (found) {
		next += strlen(") S");
		for (int field = PPID; field < STAT_FIELDS; field++)
			fields[field] = strtoull(next, &next, 10);
	}
	free(text);
	return found;
}

static uint64_t read_switches(pid_t tid)
{
	static const char label[] = "voluntary_ctxt_switches:"; /* ends both kinds' names */
	char *text = read_proc(tid, "status", NULL);
	uint64_t count = 0;

	for (char *next = text; next && (next = strstr(next, label));)
		count += strtoull(next + strlen(label), &next, 10);
	free(text);
	return count;
}

static void update_switches(struct watch *watch)
{
	struct watch before = *watch;
	struct strings tasks = { 0 };

	memset(&watch->threads, 0, sizeof(watch->threads));
	list_proc(watch->pid, "task", &tasks);
	for (size_t i = 0; i < tasks.count; i++) {
		pid_t tid = pid_of(tasks.at[i]);
		uint64_t count = read_switches(tid);
		uint64_t known = 0;

		for (size_t j = 0; j < before.threads.count; j++)
			if (before.threads.at[j].tid == tid)
				known = before.threads.at[j].count;
		if (count < known)
			count = known;
		watch->switches += count - known;
		VECTOR_PUSH(watch->threads, (struct thread_switches){ tid, count });
	}
	free(before.threads.at);
	strings_free(&tasks);
}

struct watch *platform_watch(pid_t pid)
{
	struct watch *watch = xcalloc(1, sizeof(*watch));

	watch->pid = pid;
	return watch;
}

bool platform_read(struct watch *watch, struct reading *reading)
{
	uint64_t fields[STAT_FIELDS];
	struct timespec used;
	clockid_t clock;

	if (clock_getcpuclockid(watch->pid, &clock) != 0 || clock_gettime(clock, &used) != 0 ||
	    !read_stat(watch->pid, fields))
		return false;
	update_switches(watch);
	*reading = (struct reading){
		.cpu_ns = (uint64_t)used.tv_sec * NS_PER_S + (uint64_t)used.tv_nsec,
		.has_reaped = fields[CMINFLT] > 0, /* a short child's time rounds to 0 ticks */
		.reaped_ns = (fields[CUTIME] + fields[CSTIME]) *
			     (NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK)),
		.has_task_counts = true,
		.faults = fields[MINFLT] + fields[MAJFLT],
		.major_faults = fields[MAJFLT],
		.switches = watch->switches,
	};
	return true;
}

void platform_unwatch(struct watch *watch)
{
	free(watch->threads.at);
	free(watch);
}

void platform_children(pid_t pid, struct pids *children)
{
	struct strings tasks = { 0 };

	list_proc(pid, "task", &tasks);
	for (size_t i = 0; i < tasks.count; i++) {
		char *path = xasprintf("%s/children", tasks.at[i]);
		char *text = file_read(path, NULL);
		pid_t child;

		for (char *next = text; next && (child = (pid_t)strtol(next, &next, 10)) > 0;)
			VECTOR_PUSH(*children, child);
		free(text);
		free(path);
	}
	strings_free(&tasks);
}

pid_t platform_parent(pid_t pid)
{
	uint64_t fields[STAT_FIELDS];

	return read_stat(pid, fields) ? (pid_t)fields[PPID] : 0;
}

bool platform_executable(pid_t pid, char path[PATH_MAX])
{
	char link[64];

	snprintf(link, sizeof(link), "/proc/%d/exe", (int)pid);
	return realpath(link, path) != NULL;
}

void platform_arguments(pid_t pid, struct strings *argv)
{
	size_t length = 0;
	char *text = read_proc(pid, "cmdline", &length);

	for (size_t at = 0; text && at < length; at += strlen(text + at) + 1)
		strings_add(argv, text + at);
	free(text);
}

bool platform_group_has_open(pid_t group, const char *path)
{
	struct strings processes = { 0 };
	struct strings descriptors = { 0 };
	bool found = false;

	file_list("/proc", "[1-9]*", &processes);
	for (size_t i = 0; i < processes.count; i++)
		if (getpgid(pid_of(processes.at[i])) == group)
			list_proc(pid_of(processes.at[i]), "fd", &descriptors);
	for (size_t i = 0; i < descriptors.count; i++)
		found |= file_is_same(path, descriptors.at[i]);
	strings_free(&descriptors);
	strings_free(&processes);
	return found;
}
