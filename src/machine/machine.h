/* The machine that Ridge runs on. */
#ifndef RIDGE_MACHINE_MACHINE_H
#define RIDGE_MACHINE_MACHINE_H

#include "base/error.h"

struct machine {
    char cpu_name[128];
    unsigned cpus;
    unsigned sockets;
    unsigned numa_nodes;
    /* Either clock is 0 where it cannot be measured; see clock.h. */
    double nominal_clock_hz;
    double core_clock_hz;
};

/* Takes a few milliseconds, since it measures the clocks. */
bool machine_discover(struct machine *machine, struct error *error);

#endif
