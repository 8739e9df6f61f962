/* Finds the valid name that the user most likely meant. */
#ifndef RIDGE_BASE_NEAREST_H
#define RIDGE_BASE_NEAREST_H

#include <stdbool.h>
#include <stddef.h>

/* Start with only typed set, then offer each valid name. */
struct nearest {
    const char *typed;
    const char *name;
    size_t distance; /* edits from typed to name, letter case aside */
};

void nearest_offer(struct nearest *nearest, const char *name);

/* Whether the name is so near that typed is probably a slip of the finger. */
bool nearest_is_close(const struct nearest *nearest);

#endif
