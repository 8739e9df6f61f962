/* Hooks for run_prepared that put a command where users find themselves. */
#ifndef RIDGE_TESTS_PRIVILEGES_H
#define RIDGE_TESTS_PRIVILEGES_H

#include <stdbool.h>

/* Takes away root's privileges, but not its ownership of the build tree. */
void as_ordinary_user(void);

/* Refuses perf_event_open, as a container's seccomp filter does. */
void without_perf_event(void);

/* Whether this process may open the event, with kernel mode included or not. */
bool can_open_perf_event(unsigned type, unsigned config, bool with_kernel);

/* Skips the test unless software events can be opened that way. */
void need_perf_event(bool with_kernel);

/* Whether this kernel sends the count of an inherited event when a child ends. Not all do. */
bool kernel_tells_thread_counts(void);

#endif
