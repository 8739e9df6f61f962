/* The little text handling that the engine needs, since it cannot call libc. */
#ifndef RIDGE_ENGINE_SYS_CHARS_H
#define RIDGE_ENGINE_SYS_CHARS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each writes at the given place, adds a NUL and returns where that is. The caller has the room. */
char *chars_put(char *at, const char *text);
char *chars_put_number(char *at, uint64_t number);

/* Copies as much as fits, with a NUL. */
void chars_copy(char *to, size_t capacity, const char *text);

/* What follows the prefix in text, or NULL if text does not start with it. */
const char *chars_after(const char *text, const char *prefix);
bool chars_equal(const char *a, const char *b);
const char *chars_base_name(const char *path);

/* Reads decimal digits and moves the cursor past them. */
uint64_t chars_take_number(const char **cursor);

#endif
