#include "measure/measure.h"

#include <sys/param.h>
#include <sys/wait.h>

static bool count_program(const struct pass *pass, struct program *program, struct tally *tally,
                          const struct signal_relay *relay, struct error *error)
{
    const struct source *source = pass->source;
    void *counters = source->open(pass->counted, tally->arena, error);
    if (!counters)
        return false;
    bool counted = program_run(program, relay, source, counters, error) &&
                   source->read(counters, tally, error);
    source->close(counters);
    if (counted)
        pass_finish(pass, tally, &program->usage);
    return counted;
}

static struct reading seconds_between(int64_t start_ns, int64_t end_ns, const struct plan *plan)
{
    return reading_number(plan->pass.source->time_origin, (double)MAX(end_ns - start_ns, 0) / 1e9);
}

static struct reading thread_seconds(const struct thread_tally *thread, const struct plan *plan,
                                     const struct program *program)
{
    /* The first thread stands for the process, so that no thread's time exceeds the program's. */
    if (thread->tid == program->pid)
        return seconds_between(program->start_ns, program->end_ns, plan);
    if (thread->start_ns == 0 || (thread->end_ns == 0 && !thread->running))
        return reading_unavailable("the thread's start or end was not seen, as when it is killed");
    int64_t end_ns = thread->running ? program->end_ns : MIN(thread->end_ns, program->end_ns);
    return seconds_between(thread->start_ns, end_ns, plan);
}

static bool make_region(struct region *region, const struct plan *plan,
                        const struct program *program, const struct tally *tally)
{
    const struct machine *machine = plan->pass.machine;
    *region = (struct region){
        .name = "(program)",
        .total = {1, .seconds = seconds_between(program->start_ns, program->end_ns, plan)},
        .threads = arena_array(tally->arena, tally->thread_count, sizeof *region->threads),
        .thread_count = tally->thread_count,
    };
    if (!region->threads)
        return false;
    for (size_t i = 0; i < tally->thread_count; i++) {
        const struct thread_tally *from = &tally->threads[i];
        struct result_thread *to = &region->threads[i];
        *to = (struct result_thread){from->pid, from->tid, from->cpu, from->running,
                                     .sample = {1, .seconds = thread_seconds(from, plan, program)}};
        if (!request_derive(plan->request, machine, from->events, &to->sample))
            return false;
    }
    return request_derive(plan->request, machine, tally->totals, &region->total);
}

static void warn_of_running_threads(struct result *result, const struct region *region,
                                    struct arena *arena)
{
    size_t running = 0;
    for (size_t i = 0; i < region->thread_count; i++)
        running += region->threads[i].running;
    if (running)
        texts_add(&result->warnings, arena,
                  arena_printf(arena,
                               "children were still running when the program ended (%zu %s), and "
                               "are counted only up to then",
                               running, running == 1 ? "thread" : "threads"));
}

static void warn_of_impossible_ratio(struct result *result, const struct region *region,
                                     size_t metric, struct arena *arena)
{
    const char *name = result->metric_names.items[metric];
    double limit = metric_limit(name);
    /* The total comes first, then each thread. */
    for (size_t i = 0; limit > 0 && i <= region->thread_count; i++) {
        const struct sample *sample = i ? &region->threads[i - 1].sample : &region->total;
        const struct reading *ratio = &sample->metrics[metric];
        if (!reading_known(ratio) || ratio->number <= limit * (1 + 1e-12))
            continue;
        texts_add(&result->warnings, arena,
                  arena_printf(arena,
                               "\"%s\" is %g%s, though such a ratio cannot exceed %g: its events "
                               "do not count the same things, or not over the same time",
                               name, ratio->number,
                               i ? arena_printf(arena, " on thread %zu", i - 1) : "", limit));
        return;
    }
}

static bool make_result(struct result *result, const struct plan *plan,
                        const struct program *program, const struct tally *tally)
{
    const struct request *request = plan->request;
    struct arena *arena = request->arena;
    int signal = WIFSIGNALED(program->wait_status) ? WTERMSIG(program->wait_status) : 0;
    *result = (struct result){
        .command = program->argv,
        .exit_status = signal ? 128 + signal : WEXITSTATUS(program->wait_status),
        .signal = signal,
        .machine = *plan->pass.machine,
        .groups = request->groups,
        .warnings = tally->warnings,
        .regions = arena_array(arena, 1, sizeof *result->regions),
        .region_count = 1,
    };
    for (size_t i = 0; i < request->event_count; i++) {
        texts_add(&result->event_names, arena, request->events[i].key);
        texts_add(&result->event_units, arena, request->events[i].unit);
    }
    for (size_t i = 0; i < request->metric_count; i++)
        texts_add(&result->metric_names, arena, request->metrics[i].name);
    if (!result->regions || !make_region(result->regions, plan, program, tally))
        return false;

    warn_of_running_threads(result, result->regions, arena);
    for (size_t i = 0; i < result->metric_names.count; i++)
        warn_of_impossible_ratio(result, result->regions, i, arena);
    return !arena->failed;
}

bool measure_program(const struct plan *plan, struct program *program, struct result *result,
                     struct error *error)
{
    struct signal_relay relay;
    if (!relay_open(&relay, error))
        return false;
    struct tally tally = tally_blank(plan->request->arena);
    bool measured = count_program(&plan->pass, program, &tally, &relay, error) &&
                    (make_result(result, plan, program, &tally) || FAIL_MEMORY(error));
    relay_close(&relay);
    return measured;
}
