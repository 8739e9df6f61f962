/* A pass is one run of the program under one source. This chooses the source. */
#ifndef RIDGE_SOURCES_PASS_H
#define RIDGE_SOURCES_PASS_H

#include "machine/machine.h"
#include "sources/source.h"

enum preference {
    PREFER_AUTO,
    PREFER_HARDWARE,
    PREFER_SOFTWARE,
    PREFERENCE_COUNT
};

extern const char *const preference_names[PREFERENCE_COUNT];

/* What each source can give here. A reading has only an origin, or a reason. */
struct survey {
    struct machine machine;
    struct reading kernel[EVENT_COUNT];
    struct reading hardware[EVENT_COUNT];
    struct reading engine[EVENT_COUNT];
};

/* Covers the wanted events, and all that a PMU or the engine may have. */
bool survey_take(struct survey *survey, const bool wanted[EVENT_COUNT], struct arena *arena,
                 struct error *error);

struct pass {
    const struct source *source;
    const struct machine *machine;
    /* For every event, wanted or not: the origin that it will have, or why it will have none. */
    struct reading outlook[EVENT_COUNT];
    /* What the source is to count. */
    bool counted[EVENT_COUNT];
};

/* The pass refers to the survey. */
void pass_choose(struct pass *pass, const struct survey *survey, enum preference preference,
                 const bool wanted[EVENT_COUNT], struct arena *arena);

/* Completes what the source read: afterwards each wanted event has a value or a reason, in every
 * thread and in total. */
void pass_finish(const struct pass *pass, struct tally *tally, const struct rusage *usage);

#endif
