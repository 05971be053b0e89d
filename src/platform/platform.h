/* All that differs between macOS and Linux. The build links darwin.c or linux.c. */
#ifndef XPERF_PLATFORM_PLATFORM_H
#define XPERF_PLATFORM_PLATFORM_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "util/strings.h"

struct machine {
	bool is_mac;
	bool has_counters; /* the kernel counts each process's cycles and instructions */
	bool is_virtual;
	bool is_translated; /* an Intel build under Rosetta */
	char cpu[128];
	char os_build[128];
	char kpep_name[64]; /* the file name of this chip's event database, or empty */
};

/* Totals since a process began, over all its threads, in user and kernel mode. */
struct reading {
	uint64_t cpu_ns;
	uint64_t cycles, instructions;
	bool has_reaped; /* it has waited for children, */
	uint64_t reaped_ns; /* and they used this much CPU time */
	bool has_task_counts; /* the three below: macOS drops them as the process exits */
	uint64_t faults, major_faults, switches;
};

struct pids {
	pid_t *at;
	size_t count, capacity;
};

/* Where caches go, relative to the home folder. */
extern const char platform_cache_home[];

void platform_describe(struct machine *machine);
/* The temporary folder that system services use whatever TMPDIR says, or NULL. */
const char *platform_user_temp(void);

/* Starts a child that runs none of its program until SIGCONT. Returns 0 or an errno value. */
int platform_spawn_held(const char *path, char *const *argv, pid_t *pid);

struct watch;
struct watch *platform_watch(pid_t pid);
/* Works until the process is reaped. */
bool platform_read(struct watch *watch, struct reading *reading);
void platform_unwatch(struct watch *watch);

/* Adds a process's direct children. */
void platform_children(pid_t pid, struct pids *children);
/* 0 if unknown. */
pid_t platform_parent(pid_t pid);
bool platform_executable(pid_t pid, char path[PATH_MAX]);
void platform_arguments(pid_t pid, struct strings *argv);
/* Whether any process of this process group has the file open. */
bool platform_group_has_open(pid_t group, const char *path);

#endif
