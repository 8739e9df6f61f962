/* Measures a whole program: plan, then run. */
#ifndef RIDGE_MEASURE_MEASURE_H
#define RIDGE_MEASURE_MEASURE_H

#include "measure/program.h"
#include "measure/request.h"
#include "sources/pass.h"

/* It refers to the request and the survey that it was made from. */
struct plan {
    const struct request *request;
    struct pass pass;
    /* The origin that each event and metric will have, or why it will be missing. */
    struct sample outlook;
};

bool plan_make(struct plan *plan, const struct request *request, const struct survey *survey,
               enum preference preference, struct error *error);

/* Fills an empty request for a user who named nothing: CPI, the kernel's events, and whichever
 * other common events the source for CPI gives too. */
bool request_default(struct request *request, const struct survey *survey,
                     enum preference preference, struct error *error);

/* Runs the program once. The result is in the request's arena. If the program could not be
 * executed, the failure leaves program->start_errno set. */
bool measure_program(const struct plan *plan, struct program *program, struct result *result,
                     struct error *error);

#endif
