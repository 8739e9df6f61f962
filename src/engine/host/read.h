#ifndef RIDGE_ENGINE_HOST_READ_H
#define RIDGE_ENGINE_HOST_READ_H

#include "engine/host/run.h"
#include "engine/ledger/ledger.h"

/* engine_run_read, for a ledger whose threads may still be writing to it. */
bool ledger_read_threads(struct ledger *ledger, struct engine_thread **threads, size_t *count);

#endif
