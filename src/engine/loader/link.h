/* The little dynamic linking that the loader does for itself and for Zydis. Distributions ship
 * Zydis only as a shared library, and to load it with ld.so would put a second libc in the process,
 * one that obeys the program's LD_PRELOAD and claims the thread's rseq area. */
#ifndef RIDGE_ENGINE_LOADER_LINK_H
#define RIDGE_ENGINE_LOADER_LINK_H

#include <stdbool.h>

/* Must come before any use of a pointer in static data. */
void link_self(void);

bool link_zydis(const char *path);

#endif
