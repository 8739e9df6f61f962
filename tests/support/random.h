/* Seeded numbers for property tests, the same on every machine. */
#ifndef RIDGE_TESTS_RANDOM_H
#define RIDGE_TESTS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

static inline size_t random_below(uint64_t *seed, size_t limit)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (*seed >> 33) % limit;
}

#endif
