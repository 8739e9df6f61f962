/* Closes the books when threads end. */
#ifndef RIDGE_ENGINE_RUNTIME_EXIT_H
#define RIDGE_ENGINE_RUNTIME_EXIT_H

#include "engine/runtime/thread.h"

/* For a thread that is about to end its whole process, with signals blocked. */
void exit_close_group(struct thread *thread);

/* Records what the other threads of the process have used so far. Needs the group's lock. */
void exit_sample_siblings(const struct thread *thread);

#endif
