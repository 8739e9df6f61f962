/* Runs `ridge stat` and reads its JSON. RIDGE_COMMAND is the path of the ridge just built. */
#ifndef RIDGE_TESTS_STAT_H
#define RIDGE_TESTS_STAT_H

#include <jansson.h>
#include <stdint.h>

#include "support/command.h"

struct stat_run {
    struct outcome outcome; /* err has what Ridge says before the start, too */
    json_t *result;
    json_t *region;  /* the first one */
    json_t *threads; /* of that region */
};

/* Runs `ridge stat -o FILE.json WORDS...`. The test fails if no result is written. */
struct stat_run run_stat(const char *const words[]);
struct stat_run run_stat_prepared(void (*prepare)(void), const char *const words[]);
void stat_run_free(struct stat_run *run);

/* scope is a region or one of its threads. The test fails if it has no such event or metric. */
json_t *event_of(json_t *scope, const char *name);
json_t *metric_of(json_t *scope, const char *name);

/* The test fails, showing the reason, if the value is unavailable. */
uint64_t count_of(json_t *scope, const char *event);
double number_of(json_t *scope, const char *metric);

/* A string member, such as "source" or "reason"; "" if there is none. */
const char *text_of(json_t *object, const char *key);

/* The first warning that contains part, or NULL. */
const char *warning_with(json_t *result, const char *part);

#endif
