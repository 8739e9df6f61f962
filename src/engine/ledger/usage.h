/* Asks Linux what a thread has used. What cannot be read becomes ENGINE_USAGE_UNKNOWN. */
#ifndef RIDGE_ENGINE_LEDGER_USAGE_H
#define RIDGE_ENGINE_LEDGER_USAGE_H

#include <stdbool.h>

#include "engine/counts.h"

void usage_of_self(int64_t usage[ENGINE_USAGE_COUNT], bool migrations);

/* Another thread of the calling process. */
void usage_of_sibling(int64_t usage[ENGINE_USAGE_COUNT], bool migrations, int tid);

/* A thread of any process. Returns when it started, in clock ticks since boot, or -1 if it is not
 * alive. */
int64_t usage_of_stranger(int64_t usage[ENGINE_USAGE_COUNT], bool migrations, int pid, int tid);

#endif
