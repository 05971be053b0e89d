#include "run/tree.h"

#include <signal.h>
#include <stdlib.h>

#include "platform/platform.h"
#include "util/clock.h"
#include "util/number.h"

struct member {
	pid_t pid, parent;
	struct watch *watch;
	struct usage usage; /* its own */
	uint64_t reaped_ns;
	bool has_reaped;
	bool is_readable; /* macOS tells nothing of a setuid program */
	bool is_orphan; /* so no member will inherit its time */
};

struct tree {
	pid_t root;
	bool inherit;
	VECTOR(struct member) members; /* parents before their children */
	struct usage departed;
	struct usage orphans; /* the part of `departed` that no member inherited */
	uint64_t polled_at;
	uint64_t cpu_ns;
};

static void add_member(struct tree *tree, pid_t pid, pid_t parent)
{
	VECTOR_PUSH(tree->members, (struct member){ pid, parent, platform_watch(pid) });
}

static bool is_member(const struct tree *tree, pid_t pid)
{
	for (size_t i = 0; i < tree->members.count; i++)
		if (tree->members.at[i].pid == pid && tree->members.at[i].watch)
			return true;
	return false;
}

struct tree *tree_new(pid_t root, bool inherit)
{
	struct tree *tree = xcalloc(1, sizeof(*tree));

	tree->root = root;
	tree->inherit = inherit;
	add_member(tree, root, 0);
	return tree;
}

void tree_free(struct tree *tree)
{
	for (size_t i = 0; i < tree->members.count; i++)
		platform_unwatch(tree->members.at[i].watch);
	free(tree->members.at);
	free(tree);
}

static void raise_to(uint64_t *total, uint64_t value)
{
	*total = number_max(*total, value);
}

static void note_faults(struct usage *usage, uint64_t faults, uint64_t major, uint64_t switches)
{
	raise_to(&usage->of[QUANTITY_FAULTS], faults);
	raise_to(&usage->of[QUANTITY_MAJOR_FAULTS], major);
	raise_to(&usage->of[QUANTITY_MINOR_FAULTS], faults - number_min(major, faults));
	raise_to(&usage->of[QUANTITY_SWITCHES], switches);
	usage->faults_ns = usage->of[QUANTITY_CPU_TIME];
}

static bool read_member(struct member *member)
{
	struct usage *usage = &member->usage;
	struct reading reading;

	member->is_readable = platform_read(member->watch, &reading);
	if (!member->is_readable)
		return false;
	raise_to(&usage->of[QUANTITY_CPU_TIME], reading.cpu_ns);
	raise_to(&usage->of[QUANTITY_CYCLES], reading.cycles);
	raise_to(&usage->of[QUANTITY_INSTRUCTIONS], reading.instructions);
	usage->cycles_ns = usage->of[QUANTITY_CPU_TIME];
	usage->root_ns = member->parent ? 0 : usage->cycles_ns;
	if (reading.has_task_counts)
		note_faults(usage, reading.faults, reading.major_faults, reading.switches);
	member->reaped_ns = reading.reaped_ns;
	member->has_reaped = reading.has_reaped;
	return true;
}

static bool is_counted(const struct tree *tree, const struct member *member)
{
	return tree->inherit || !member->parent;
}

static void depart(struct tree *tree, struct member *member)
{
	if (is_counted(tree, member))
		usage_add(&tree->departed, &member->usage, 1);
	if (is_counted(tree, member) && member->is_orphan) {
		usage_add(&tree->orphans, &member->usage, 1);
		tree->orphans.of[QUANTITY_CPU_TIME] += member->reaped_ns;
	}
	platform_unwatch(member->watch);
	member->watch = NULL;
}

static void add_children(struct tree *tree, pid_t parent)
{
	struct pids children = { 0 };

	platform_children(parent, &children);
	for (size_t i = 0; i < children.count; i++)
		if (!is_member(tree, children.at[i]))
			add_member(tree, children.at[i], parent);
	free(children.at);
}

/* Parents are read first, so a child reaped in between is missed for one poll, never doubled. */
bool tree_poll(struct tree *tree)
{
	size_t before = tree->members.count;
	size_t kept = 0;

	tree->polled_at = clock_now();
	for (size_t i = 0; i < tree->members.count; i++) {
		struct member *member = &tree->members.at[i];

		if (read_member(member)) {
			member->is_orphan = member->parent && !is_member(tree, member->parent);
			add_children(tree, member->pid);
		} else if (member->pid != tree->root) {
			depart(tree, member);
		}
	}
	bool has_changed = tree->members.count != before;
	for (size_t i = 0; i < tree->members.count; i++)
		if (tree->members.at[i].watch)
			tree->members.at[kept++] = tree->members.at[i];
	tree->members.count = kept;
	return has_changed || kept != before;
}

struct usage tree_usage(struct tree *tree)
{
	struct usage total = tree->departed;
	uint64_t inherited_ns = tree->orphans.of[QUANTITY_CPU_TIME];

	for (size_t i = 0; i < tree->members.count; i++) {
		const struct member *member = &tree->members.at[i];

		if (is_counted(tree, member))
			usage_add(&total, &member->usage, 1);
		if (tree->inherit)
			inherited_ns += member->usage.of[QUANTITY_CPU_TIME] + member->reaped_ns;
	}
	raise_to(&tree->cpu_ns, number_max(total.of[QUANTITY_CPU_TIME], inherited_ns));
	total.of[QUANTITY_CPU_TIME] = tree->cpu_ns;
	total.of[QUANTITY_WALL_TIME] = tree->polled_at;
	return total;
}

/* On macOS only the sum of the two kinds of switch means anything. */
static struct usage from_rusage(const struct rusage *reaped)
{
	struct usage usage = { 0 };

	usage.of[QUANTITY_CPU_TIME] = clock_from_timeval(reaped->ru_utime) +
				      clock_from_timeval(reaped->ru_stime);
	note_faults(&usage, (uint64_t)(reaped->ru_minflt + reaped->ru_majflt),
		    (uint64_t)reaped->ru_majflt, (uint64_t)(reaped->ru_nvcsw + reaped->ru_nivcsw));
	return usage;
}

static void complete_faults(struct usage *usage, const struct usage *complete)
{
	note_faults(usage, complete->of[QUANTITY_FAULTS], complete->of[QUANTITY_MAJOR_FAULTS],
		    complete->of[QUANTITY_SWITCHES]);
}

/*
 * wait4() covers the root and all that it reaped, seen or not. It cannot say when those ran, so
 * it completes the run as a whole and not its last interval.
 */
void tree_finish(struct tree *tree, const struct rusage *reaped, struct timeline *timeline)
{
	struct member *root = &tree->members.at[0];
	struct usage complete = from_rusage(reaped);

	if (root->is_readable && !root->has_reaped)
		complete_faults(&root->usage, &complete);
	timeline->final = tree_usage(tree);
	VECTOR_PUSH(timeline->points, timeline->final);
	timeline->has_ended = true;
	tree->root = 0; /* its pid is free for reuse */
	if (root->is_readable && !(root->has_reaped && tree->inherit))
		return;

	usage_add(&complete, &tree->orphans, 1);
	for (size_t i = 1; tree->inherit && i < tree->members.count; i++)
		usage_add(&complete, &tree->members.at[i].usage, 1);
	raise_to(&timeline->final.of[QUANTITY_CPU_TIME], complete.of[QUANTITY_CPU_TIME]);
	complete_faults(&timeline->final, &complete);
}

bool tree_signal(const struct tree *tree, int signal)
{
	bool any = false;

	for (size_t i = 0; i < tree->members.count; i++) {
		const struct member *member = &tree->members.at[i];

		if (member->parent || tree->root)
			any |= kill(member->pid, signal) == 0;
	}
	return any;
}
