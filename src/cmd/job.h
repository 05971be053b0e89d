/*
 * What a `stat` or a `record` wants of a run. JMH nests one profiler's command line in another's,
 * and a Mac has one recording at a time, so several jobs can share a run.
 */
#ifndef XPERF_CMD_JOB_H
#define XPERF_CMD_JOB_H

#include "counts/tally.h"
#include "jmh/fork.h"
#include "run/setup.h"

/* The circumstances of the run. */
struct call {
	struct setup setup;
	struct abilities abilities;
	char **workload;
	bool is_probe;
	bool is_fork;
	struct fork fork;
	bool is_recorded;
	struct recipe recipe;
	size_t turns;
};

/* The sum of all jobs' wishes. */
struct demand {
	struct plan_request plan;
	bool wants_counts; /* from xctrace */
	bool wants_samples;
	const struct kpep_event *trigger;
	uint64_t period; /* of the samples: in nanoseconds, or in the trigger's events */
	bool leaves_out_children;
	bool prints_times_for_jmh;
	bool takes_stdout;
};

struct job {
	const struct job_type *type;
	char **workload;
};

/* In the order of their calls. */
struct job_type {
	/* May be called again, with lesser abilities. */
	bool (*demand)(struct job *job, const struct call *call, struct demand *demand,
		       struct error *error);
	/* Once, after the first of those calls: readies the output. */
	bool (*open)(struct job *job, const struct call *call, struct error *error);
	/* May be NULL. See struct follower. */
	uint64_t (*on_point)(struct job *job, const struct call *call,
			     const struct timeline *timeline);
	/* `tally` is NULL without a trace. One job may change the trace's rows. */
	bool (*finish)(struct job *job, const struct call *call, struct outcome *outcome,
		       const struct tally *tally, struct error *error);
	void (*free)(struct job *job);
};

/* From the command's own argv. NULL for a mistake in it. */
struct job *stat_job_parse(char **argv, struct error *error);
struct job *record_job_parse(char **argv, struct error *error);

#endif
