#include "engine/sys/chars.h"

char *chars_put(char *at, const char *text)
{
    while ((*at = *text++) != '\0')
        at++;
    return at;
}

char *chars_put_number(char *at, uint64_t number)
{
    if (number >= 10)
        at = chars_put_number(at, number / 10);
    *at++ = (char)('0' + number % 10);
    *at = '\0';
    return at;
}

void chars_copy(char *to, size_t capacity, const char *text)
{
    size_t length = 0;
    for (; length + 1 < capacity && text[length] != '\0'; length++)
        to[length] = text[length];
    to[length] = '\0';
}

const char *chars_after(const char *text, const char *prefix)
{
    while (*prefix != '\0')
        if (*text++ != *prefix++)
            return NULL;
    return text;
}

bool chars_equal(const char *a, const char *b)
{
    const char *rest = chars_after(a, b);
    return rest && *rest == '\0';
}

const char *chars_base_name(const char *path)
{
    const char *name = path;
    for (; *path != '\0'; path++)
        if (*path == '/')
            name = path + 1;
    return name;
}

uint64_t chars_take_number(const char **cursor)
{
    uint64_t number = 0;
    for (; **cursor >= '0' && **cursor <= '9'; ++*cursor)
        number = number * 10 + (uint64_t)(**cursor - '0');
    return number;
}
