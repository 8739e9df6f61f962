#ifndef RIDGE_MACHINE_CLOCK_H
#define RIDGE_MACHINE_CLOCK_H

#include <stdint.h>

/* CLOCK_MONOTONIC. */
int64_t clock_now_ns(void);

/* core_hz is the rate at which the calling thread's core runs now, turbo included. nominal_hz is
 * the rate of x86's time-stamp counter, and on AArch64 the same as core_hz. Both are 0 on other
 * architectures. */
void clock_measure(double *nominal_hz, double *core_hz);

#endif
