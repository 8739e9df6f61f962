/* The functions that a formula may call. */
#ifndef RIDGE_GROUPS_FUNCTIONS_H
#define RIDGE_GROUPS_FUNCTIONS_H

#include <stddef.h>

/* One of the two is set. of_many gets at least one value, and may reorder them. */
struct formula_function {
    const char *name;
    double (*of_one)(double value);
    double (*of_many)(double values[], size_t count);
};

/* Ends with a NULL name. */
extern const struct formula_function formula_functions[];

#endif
