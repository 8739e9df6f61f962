#ifndef RIDGE_ENGINE_HOST_GAP_H
#define RIDGE_ENGINE_HOST_GAP_H

#include "engine/host/run.h"
#include "engine/ledger/ledger.h"

/* Says why counts are missing, and what would supply them. GAP_NONE gives "". */
void gap_describe(char text[ENGINE_REASON_SIZE], enum gap gap, const struct record *record);

#endif
