/* cmocka, with the headers it needs before it, and a few more assertions. */
#ifndef RIDGE_TESTS_CHECK_H
#define RIDGE_TESTS_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* Defines a test that needs no state. */
#define TEST(name) static void name(void **state __attribute__((unused)))

#define skip_because(reason)                                                                       \
    do {                                                                                           \
        print_message("skipped: %s\n", reason);                                                    \
        skip();                                                                                    \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *text_ = (text);                                                                \
        if (!text_ || !strstr(text_, part))                                                        \
            fail_msg("\"%s\" is not in: %s", part, text_ ? text_ : "(null)");                      \
    } while (0)

/* tolerance is relative: 0.02 for 2%. */
#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double actual_ = (double)(actual), expected_ = (double)(expected);                         \
        if (!(fabs(actual_ - expected_) <= fabs(expected_) * (tolerance)))                         \
            fail_msg("%s is %.15g, not %.15g", #actual, actual_, expected_);                       \
    } while (0)

#endif
