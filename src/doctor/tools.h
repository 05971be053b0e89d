/* Checks of the machine and of what is installed on it. */
#ifndef XPERF_DOCTOR_TOOLS_H
#define XPERF_DOCTOR_TOOLS_H

#include "doctor/findings.h"
#include "run/setup.h"

/* Tells whether xctrace runs. */
bool tools_check_mac(struct setup *setup, struct findings *findings);
void tools_check_java(struct findings *findings);

#endif
