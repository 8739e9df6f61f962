#include "measure/request.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

size_t request_add_event(struct request *request, const struct event_spec *event)
{
    for (size_t i = 0; i < request->event_count; i++)
        if (strcmp(request->events[i].key, event->key) == 0)
            return i;
    struct event_spec *slot = ARENA_PUSH(request->arena, request->events, request->event_count);
    if (!slot)
        return 0;
    *slot = *event;
    event_spec_mark(event, request->wanted);
    return request->event_count - 1;
}

static const struct metric *find_metric(const struct request *request, const char *name)
{
    for (size_t i = 0; i < request->metric_count; i++)
        if (strcmp(request->metrics[i].name, name) == 0)
            return &request->metrics[i];
    return NULL;
}

static void add_metric(struct request *request, const struct group *group,
                       const struct metric *original, const size_t event_indices[])
{
    struct arena *arena = request->arena;
    struct metric metric = *original;
    metric.formula.steps = arena_array(arena, metric.formula.count, sizeof *metric.formula.steps);
    if (!metric.formula.steps)
        return;
    for (size_t i = 0; i < metric.formula.count; i++) {
        struct formula_step step = original->formula.steps[i];
        if (step.kind == STEP_INPUT && step.input >= VARIABLE_COUNT)
            step.input = VARIABLE_COUNT + event_indices[step.input - VARIABLE_COUNT];
        metric.formula.steps[i] = step;
    }

    const char *group_name = text_as_utf8(arena, group->name);
    const struct metric *other = find_metric(request, metric.name);
    for (size_t clashes = 1; other && !arena->failed; clashes++) {
        if (formula_equal(&other->formula, &metric.formula))
            return;
        metric.name = clashes == 1
                          ? arena_printf(arena, "%s (%s)", original->name, group_name)
                          : arena_printf(arena, "%s (%s %zu)", original->name, group_name, clashes);
        other = find_metric(request, metric.name);
    }
    struct metric *slot = ARENA_PUSH(arena, request->metrics, request->metric_count);
    if (slot)
        *slot = metric;
}

void request_add_group(struct request *request, const struct group *group)
{
    if (texts_find(&request->groups, group->name) == request->groups.count)
        texts_add(&request->groups, request->arena, group->name);
    size_t event_indices[GROUP_MAX_EVENTS] = {0};
    for (size_t i = 0; i < group->event_count; i++)
        event_indices[i] = request_add_event(request, &group->events[i]);
    for (size_t i = 0; i < group->metric_count; i++)
        add_metric(request, group, &group->metrics[i], event_indices);
}

static struct reading read_input(size_t input, const struct machine *machine,
                                 const struct sample *sample)
{
    switch (input) {
    case VARIABLE_TIME:
        return sample->seconds;
    case VARIABLE_INVERSE_CLOCK:
        return machine->nominal_clock_hz > 0
                   ? reading_number(ORIGIN_KERNEL, 1 / machine->nominal_clock_hz)
                   : reading_unavailable("Ridge cannot measure this CPU's clock");
    case VARIABLE_SOCKETS:
        return reading_count(ORIGIN_KERNEL, machine->sockets);
    case VARIABLE_NUMA_DOMAINS:
        return reading_count(ORIGIN_KERNEL, machine->numa_nodes);
    default:
        return sample->events[input - VARIABLE_COUNT];
    }
}

static struct reading weakest_input(const struct request *request, const struct formula *formula,
                                    const struct machine *machine, const struct sample *sample)
{
    struct reading weakest = reading_number(ORIGIN_HARDWARE, 0);
    bool is_constant = true;
    for (size_t i = 0; i < formula->count; i++) {
        if (formula->steps[i].kind != STEP_INPUT)
            continue;
        size_t input = formula->steps[i].input;
        struct reading reading = read_input(input, machine, sample);
        is_constant = false;
        reading_weaken(&weakest, &reading);
        if (!reading_known(&weakest)) {
            weakest.lacks = input < VARIABLE_COUNT ? formula_variable_names[input]
                                                   : request->events[input - VARIABLE_COUNT].key;
            break;
        }
    }
    return is_constant ? reading_number(ORIGIN_EXACT, 0) : weakest;
}

bool request_foresee(const struct request *request, const struct machine *machine,
                     const struct reading portable[EVENT_COUNT], struct sample *sample)
{
    sample->events = arena_array(request->arena, request->event_count, sizeof *sample->events);
    sample->metrics = arena_array(request->arena, request->metric_count, sizeof *sample->metrics);
    if (!sample->events || !sample->metrics)
        return false;
    for (size_t i = 0; i < request->event_count; i++)
        sample->events[i] = event_spec_read(&request->events[i], portable);
    for (size_t i = 0; i < request->metric_count; i++)
        sample->metrics[i] = weakest_input(request, &request->metrics[i].formula, machine, sample);
    return true;
}

bool request_derive(const struct request *request, const struct machine *machine,
                    const struct reading portable[EVENT_COUNT], struct sample *sample)
{
    if (!request_foresee(request, machine, portable, sample))
        return false;
    size_t input_count = VARIABLE_COUNT + request->event_count;
    double *inputs = calloc(input_count, sizeof *inputs);
    if (!inputs)
        return false;
    for (size_t i = 0; i < input_count; i++) {
        struct reading input = read_input(i, machine, sample);
        inputs[i] = reading_value(&input);
    }
    for (size_t i = 0; i < request->metric_count; i++) {
        struct reading *metric = &sample->metrics[i];
        const char *failure = reading_known(metric) ? formula_evaluate(&request->metrics[i].formula,
                                                                       inputs, &metric->number)
                                                    : NULL;
        if (failure)
            *metric = reading_unavailable(failure);
    }
    free(inputs);
    return true;
}
