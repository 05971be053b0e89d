#include "run/timeline.h"

void usage_add(struct usage *to, const struct usage *from, int sign)
{
	uint64_t factor = (uint64_t)sign;

	for (size_t i = 0; i < QUANTITY_COUNT; i++)
		to->of[i] += factor * from->of[i];
	to->cycles_ns += factor * from->cycles_ns;
	to->faults_ns += factor * from->faults_ns;
	to->root_ns += factor * from->root_ns;
}

struct window timeline_whole(const struct timeline *timeline)
{
	return (struct window){ 0, timeline->points.count - 1 };
}

struct usage timeline_growth(const struct timeline *timeline, struct window window)
{
	bool is_whole = window.first == 0 && window.last == timeline->points.count - 1;
	struct usage growth = is_whole && timeline->has_ended ? timeline->final :
								timeline->points.at[window.last];

	usage_add(&growth, &timeline->points.at[window.first], -1);
	return growth;
}
