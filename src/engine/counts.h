/* What the engine reports for a thread. docs/events.md defines each count. */
#ifndef RIDGE_ENGINE_COUNTS_H
#define RIDGE_ENGINE_COUNTS_H

#include <stdint.h>

enum engine_event {
    ENGINE_INSTRUCTIONS,
    ENGINE_BRANCHES,
    ENGINE_LOADS,
    ENGINE_STORES,
    ENGINE_LOAD_BYTES,
    ENGINE_STORE_BYTES,

    /* Flops by width. */
    ENGINE_FLOPS_DP_SCALAR,
    ENGINE_FLOPS_DP_128,
    ENGINE_FLOPS_DP_256,
    ENGINE_FLOPS_DP_512,
    ENGINE_FLOPS_SP_SCALAR,
    ENGINE_FLOPS_SP_128,
    ENGINE_FLOPS_SP_256,
    ENGINE_FLOPS_SP_512,

    /* The same flops by operation. ADD has sub, min and max; DIVIDE has sqrt, rcp and rsqrt. */
    ENGINE_FLOPS_DP_ADD,
    ENGINE_FLOPS_DP_MULTIPLY,
    ENGINE_FLOPS_DP_DIVIDE,
    ENGINE_FLOPS_DP_FMA,
    ENGINE_FLOPS_SP_ADD,
    ENGINE_FLOPS_SP_MULTIPLY,
    ENGINE_FLOPS_SP_DIVIDE,
    ENGINE_FLOPS_SP_FMA,

    /* Instructions, not lanes. */
    ENGINE_FP_256_INSTRUCTIONS,   /* 256-bit arithmetic of either precision; an FMA is one */
    ENGINE_FP_DIVIDES,            /* SSE, AVX and x87 divisions and square roots */
    ENGINE_INTEGER_DIVIDES,       /* div and idiv */
    ENGINE_OTHER_FP_INSTRUCTIONS, /* arithmetic that no flop count has: x87, FP16, bfloat16 */

    ENGINE_EVENT_COUNT
};

/* What Linux keeps for a thread, from its creation on. It includes the engine's own work. */
enum engine_usage {
    ENGINE_CPU_TIME_NS,
    ENGINE_PAGE_FAULTS,
    ENGINE_CONTEXT_SWITCHES,
    ENGINE_CPU_MIGRATIONS,
    ENGINE_LAST_CPU,

    ENGINE_USAGE_COUNT
};

/* The value of a usage that could not be read, as after SIGKILL. */
#define ENGINE_USAGE_UNKNOWN (-1)

#endif
