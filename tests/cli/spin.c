/*
 * A workload that knows its own cost. Each argument is a step: "300" uses 300 ms of CPU time,
 * "s300" sleeps for as long, "f300" touches 300 new pages. Any other word is skipped. At the end
 * it prints its CPU time in nanoseconds.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static long long cpu_ns(void)
{
	struct timespec used;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	return used.tv_sec * 1000000000LL + used.tv_nsec;
}

static void burn(long ms)
{
	for (long long end = cpu_ns() + ms * 1000000LL; cpu_ns() < end;)
		for (volatile int i = 0; i < 20000; i++)
			continue;
}

static void touch_pages(long count)
{
	for (long i = 0; i < count; i++)
		*(volatile char *)mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		char kind = argv[i][0];
		long amount = strtol(argv[i] + (kind && !isdigit((unsigned char)kind)), NULL, 10);

		if (isdigit((unsigned char)kind))
			burn(amount);
		else if (kind == 's')
			nanosleep(&(struct timespec){ amount / 1000, amount % 1000 * 1000000 },
				  NULL);
		else if (kind == 'f')
			touch_pages(amount);
	}
	printf("%lld\n", cpu_ns());
	return 0;
}
