#include "base/nearest.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

enum {
    COMPARED_BYTES = 96,
    CLOSE_EDITS = 2,
};

static size_t edit_distance(const char *from, const char *to)
{
    size_t from_length = strnlen(from, COMPARED_BYTES);
    size_t to_length = strnlen(to, COMPARED_BYTES);
    size_t row[COMPARED_BYTES + 1];
    for (size_t j = 0; j <= COMPARED_BYTES; j++)
        row[j] = j;
    for (size_t i = 0; i < from_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < to_length; j++) {
            bool differ = tolower((unsigned char)from[i]) != tolower((unsigned char)to[j]);
            size_t best = MIN(diagonal + differ, MIN(row[j], row[j + 1]) + 1);
            diagonal = row[j + 1];
            row[j + 1] = best;
        }
    }
    return row[to_length];
}

void nearest_offer(struct nearest *nearest, const char *name)
{
    size_t distance = edit_distance(nearest->typed, name);
    if (!nearest->name || distance < nearest->distance) {
        nearest->name = name;
        nearest->distance = distance;
    }
}

bool nearest_is_close(const struct nearest *nearest)
{
    return nearest->name && nearest->distance <= CLOSE_EDITS;
}
