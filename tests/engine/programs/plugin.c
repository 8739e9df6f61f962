/* Built twice, with different UNITS, for libraries.c. */
#include "program.h"

long plugin(void)
{
    work(UNITS);
    return UNITS;
}
