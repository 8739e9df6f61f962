/* Fills a code cache. */
#ifndef RIDGE_ENGINE_TRANSLATE_TRANSLATE_H
#define RIDGE_ENGINE_TRANSLATE_TRANSLATE_H

#include "engine/translate/scan.h"

/* The most blocks that one call here adds. The caller sees to the room. */
#define TRANSLATE_MAX_BLOCKS 16

/* How the program got to the code, which decides what is put before it. */
enum arrival {
    ARRIVAL_DIRECT,
    ARRIVAL_LOOP,
    ARRIVAL_INDIRECT
};

/* Translates the block at pc, which cache_find then returns, and the ones that it falls into.
 * It calls decode, with all that this implies. */
enum decode_status translate(struct cache *cache, uint64_t pc, const struct code_region *region,
                             enum arrival arrival);

/* Lets indirect branches reach a block that exists. */
void translate_landing(struct cache *cache, uint64_t pc);

#endif
