/* Why a call failed, in words fit to show the user. */
#ifndef RIDGE_BASE_ERROR_H
#define RIDGE_BASE_ERROR_H

#include <stdbool.h>

struct error {
    char message[2048];
};

__attribute__((format(printf, 2, 3))) void error_format(struct error *error, const char *format,
                                                        ...);

/* Puts a place, such as "file:12: ", before the message. */
__attribute__((format(printf, 2, 3))) void error_prefix(struct error *error, const char *format,
                                                        ...);

/* These are false, so that a function can end with `return FAIL(error, ...)`. */
#define FAIL(error, ...) (error_format(error, __VA_ARGS__), false)
#define FAIL_AT(error, ...) (error_prefix(error, __VA_ARGS__), false)
#define FAIL_MEMORY(error) FAIL(error, "out of memory")

#endif
