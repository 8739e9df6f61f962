/* /proc/self/exe names the loader, and the program must find itself there. */
#ifndef RIDGE_ENGINE_RUNTIME_SELF_EXE_H
#define RIDGE_ENGINE_RUNTIME_SELF_EXE_H

#include <stdbool.h>

bool self_exe_is_named(const char *path);

#endif
