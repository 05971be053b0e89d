#include "platform/loop.h"

void loop_run(uint64_t turns)
{
	uint64_t product = 3;
	uint64_t sum = 0;

#if defined(__aarch64__)
	__asm__ volatile("1: mul %1, %1, %1\n add %2, %2, %1\n subs %0, %0, #1\n b.ne 1b"
			 : "+r"(turns), "+r"(product), "+r"(sum)
			 :
			 : "cc");
#elif defined(__x86_64__)
	__asm__ volatile("1: imul %1, %1\n add %1, %2\n dec %0\n jnz 1b"
			 : "+r"(turns), "+r"(product), "+r"(sum)
			 :
			 : "cc");
#else
#error "Macs have arm64 or x86-64 processors, and this is neither"
#endif
}
