#ifndef FAKE_SYSCTL_H
#define FAKE_SYSCTL_H

#include <stddef.h>

#define CTL_KERN 1
#define KERN_PROCARGS2 49

int sysctlbyname(const char *name, void *value, size_t *size, void *update, size_t update_size);
int sysctl(int *name, unsigned length, void *value, size_t *size, void *update, size_t update_size);

#endif
