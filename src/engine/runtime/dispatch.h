/* Decides what a thread does next, each time that it leaves the cache. */
#ifndef RIDGE_ENGINE_RUNTIME_DISPATCH_H
#define RIDGE_ENGINE_RUNTIME_DISPATCH_H

#include "engine/runtime/thread.h"

_Noreturn void dispatch(struct thread *thread);

#endif
