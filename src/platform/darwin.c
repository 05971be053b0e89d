/* Nothing here needs root or an entitlement: it only asks about the user's own processes. */
#include "platform/platform.h"

#include <errno.h>
#include <libproc.h>
#include <mach/mach_time.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysctl.h>
#include <unistd.h>

#define MAX_LISTED_PIDS 4096

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS declares it nowhere */

const char platform_cache_home[] = "Library/Caches";

struct watch {
	pid_t pid;
	mach_timebase_info_data_t timebase;
};

static uint32_t sysctl_number(const char *name)
{
	uint32_t value = 0;
	size_t size = sizeof(value);

	return sysctlbyname(name, &value, &size, NULL, 0) == 0 ? value : 0;
}

static void sysctl_text(const char *name, char *text, size_t size)
{
	if (sysctlbyname(name, text, &size, NULL, 0) != 0)
		text[0] = '\0';
}

static bool read_rusage(pid_t pid, struct rusage_info_v4 *usage)
{
	return proc_pid_rusage(pid, RUSAGE_INFO_V4, (rusage_info_t *)usage) == 0;
}

void platform_describe(struct machine *machine)
{
	struct rusage_info_v4 own;

	*machine = (struct machine){
		.is_mac = true,
		/* A kernel without counters still answers, with zeros. */
		.has_counters = read_rusage(getpid(), &own) && own.ri_instructions > 0,
		.is_virtual = sysctl_number("kern.hv_vmm_present"),
		.is_translated = sysctl_number("sysctl.proc_translated"),
	};
	sysctl_text("machdep.cpu.brand_string", machine->cpu, sizeof(machine->cpu));
	sysctl_text("kern.osversion", machine->os_build, sizeof(machine->os_build));
	snprintf(machine->kpep_name, sizeof(machine->kpep_name), "cpu_%x_%x_%x.plist",
		 sysctl_number("hw.cputype"), sysctl_number("hw.cpusubtype"),
		 sysctl_number("hw.cpufamily"));
}

const char *platform_user_temp(void)
{
	static char path[PATH_MAX];

	return confstr(_CS_DARWIN_USER_TEMP_DIR, path, sizeof(path)) ? path : NULL;
}

/* Held after its exec, not before: exec replaces the Mach task that xctrace attaches to. */
int platform_spawn_held(const char *path, char *const *argv, pid_t *pid)
{
	posix_spawnattr_t attributes;

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_START_SUSPENDED);
	int cause = posix_spawn(pid, path, NULL, &attributes, argv, environ);
	posix_spawnattr_destroy(&attributes);
	return cause;
}

struct watch *platform_watch(pid_t pid)
{
	struct watch *watch = xcalloc(1, sizeof(*watch));

	watch->pid = pid;
	mach_timebase_info(&watch->timebase);
	/* Rosetta reports Intel's timebase, but the kernel goes on counting 24 MHz ticks. */
	if (sysctl_number("sysctl.proc_translated"))
		watch->timebase = (mach_timebase_info_data_t){ .numer = 125, .denom = 3 };
	return watch;
}

static uint64_t ticks_to_ns(const struct watch *watch, uint64_t ticks)
{
	return ticks * watch->timebase.numer / watch->timebase.denom;
}

bool platform_read(struct watch *watch, struct reading *reading)
{
	struct rusage_info_v4 usage;
	struct proc_taskinfo task = { 0 };

	if (!read_rusage(watch->pid, &usage))
		return false;
	int size = proc_pidinfo(watch->pid, PROC_PIDTASKINFO, 0, &task, sizeof(task));
	uint64_t reaped = usage.ri_child_user_time + usage.ri_child_system_time;
	*reading = (struct reading){
		.cpu_ns = ticks_to_ns(watch, usage.ri_user_time + usage.ri_system_time),
		.cycles = usage.ri_cycles,
		.instructions = usage.ri_instructions,
		.has_reaped = reaped > 0,
		.reaped_ns = ticks_to_ns(watch, reaped),
		.has_task_counts = size == sizeof(task),
		.faults = (uint32_t)task.pti_faults,
		.major_faults = (uint32_t)task.pti_pageins,
		.switches = (uint32_t)task.pti_csw,
	};
	return true;
}

void platform_unwatch(struct watch *watch)
{
	free(watch);
}

void platform_children(pid_t pid, struct pids *children)
{
	pid_t found[MAX_LISTED_PIDS];
	/* It takes a size in bytes but returns a number of pids. */
	int count = proc_listchildpids(pid, found, sizeof(found));

	for (int i = 0; i < count; i++)
		VECTOR_PUSH(*children, found[i]);
}

pid_t platform_parent(pid_t pid)
{
	struct proc_bsdshortinfo info;
	int size = proc_pidinfo(pid, PROC_PIDT_SHORTBSDINFO, 0, &info, sizeof(info));

	return size == sizeof(info) ? (pid_t)info.pbsi_ppid : 0;
}

bool platform_executable(pid_t pid, char path[PATH_MAX])
{
	return proc_pidpath(pid, path, PATH_MAX) > 0;
}

/* The reply is argc, the executable's path, padding, the arguments, then the environment. */
void platform_arguments(pid_t pid, struct strings *argv)
{
	int name[] = { CTL_KERN, KERN_PROCARGS2, pid };
	size_t size = sysctl_number("kern.argmax");
	char *reply = xcalloc(size + sizeof(int) + 1, 1);
	int count = 0;

	if (sysctl(name, ARRAY_SIZE(name), reply, &size, NULL, 0) == 0)
		memcpy(&count, reply, sizeof(count));
	const char *next = strchr(reply + sizeof(count), '\0');
	while (next < reply + size && !*next)
		next++;
	for (; count > 0 && next < reply + size; count--, next += strlen(next) + 1)
		strings_add(argv, next);
	free(reply);
}

bool platform_group_has_open(pid_t group, const char *path)
{
	pid_t found[MAX_LISTED_PIDS];

	return proc_listpidspath(PROC_PGRP_ONLY, (uint32_t)group, path, 0, found, sizeof(found)) >
	       0;
}
