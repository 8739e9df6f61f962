/* Access to addresses that the program supplies, where the kernel would answer EFAULT. */
#ifndef RIDGE_ENGINE_SYS_USER_H
#define RIDGE_ENGINE_SYS_USER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool user_is_readable(uint64_t address, size_t size_bytes);
bool user_read(void *to, uint64_t from, size_t size_bytes);
bool user_write(uint64_t to, const void *from, size_t size_bytes);

/* May overwrite the range. It must be at least 8 bytes long. */
bool user_claim(uint64_t address, size_t size_bytes);

/* Fails also if the string and its NUL do not fit. */
bool user_read_string(char *to, uint64_t from, size_t capacity);

/* The length of a NULL-terminated array of pointers, or -1. A NULL array is empty. */
long user_count_pointers(uint64_t array);

#endif
