#include "groups/catalog.h"
#include "measure/measure.h"

bool plan_make(struct plan *plan, const struct request *request, const struct survey *survey,
               enum preference preference, struct error *error)
{
    plan->request = request;
    pass_choose(&plan->pass, survey, preference, request->wanted, request->arena);
    plan->outlook = (struct sample){.seconds = reading_number(plan->pass.source->time_origin, 0)};
    return (!request->arena->failed &&
            request_foresee(request, &survey->machine, plan->pass.outlook, &plan->outlook)) ||
           FAIL_MEMORY(error);
}

bool request_default(struct request *request, const struct survey *survey,
                     enum preference preference, struct error *error)
{
    static const enum event_id common[] = {
        EVENT_BRANCHES, EVENT_BRANCH_MISSES, EVENT_LOADS,
        EVENT_STORES,   EVENT_FLOPS_DP,      EVENT_FLOPS_SP,
        EVENT_CPU_TIME, EVENT_PAGE_FAULTS,   EVENT_CONTEXT_SWITCHES,
    };
    struct group group;
    if (!group_find("CPI", &group, request->arena, error))
        return false;
    request_add_group(request, &group);

    struct pass pass;
    pass_choose(&pass, survey, preference, request->wanted, request->arena);
    for (size_t i = 0; i < COUNT_OF(common); i++) {
        struct event_spec event = event_spec_portable(common[i]);
        if (reading_known(&pass.outlook[common[i]]))
            request_add_event(request, &event);
    }
    return true;
}
