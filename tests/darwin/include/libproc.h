/*
 * Just enough of macOS for src/platform/darwin.c to run on Linux. `make check-darwin` compiles
 * that file against the real headers.
 */
#ifndef FAKE_LIBPROC_H
#define FAKE_LIBPROC_H

#include <spawn.h>
#include <stdint.h>
#include <sys/types.h>
#include <unistd.h>

#define RUSAGE_INFO_V4 4
#define PROC_PIDTASKINFO 4
#define PROC_PIDT_SHORTBSDINFO 13
#define PROC_PGRP_ONLY 2

typedef void *rusage_info_t;

struct rusage_info_v4 {
	uint64_t ri_user_time, ri_system_time, ri_child_user_time, ri_child_system_time;
	uint64_t ri_instructions, ri_cycles;
};

struct proc_taskinfo {
	int32_t pti_faults, pti_pageins, pti_csw;
};

struct proc_bsdshortinfo {
	uint32_t pbsi_ppid;
};

int proc_pid_rusage(int pid, int flavor, rusage_info_t *buffer);
int proc_pidinfo(int pid, int flavor, uint64_t argument, void *buffer, int size);
int proc_listchildpids(pid_t parent, void *buffer, int size);
int proc_pidpath(int pid, void *buffer, uint32_t size);
int proc_listpidspath(uint32_t type, uint32_t id, const char *path, uint32_t flags, void *buffer,
		      int size);

/* glibc accepts this flag and ignores it. */
#define POSIX_SPAWN_START_SUSPENDED POSIX_SPAWN_USEVFORK
#define posix_spawn fake_posix_spawn
int fake_posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
		     const posix_spawnattr_t *attributes, char *const *argv, char *const *envp);

#define _CS_DARWIN_USER_TEMP_DIR 65537 /* NOLINT(bugprone-reserved-identifier) */
#define confstr fake_confstr
size_t fake_confstr(int name, char *buffer, size_t size);

#endif
