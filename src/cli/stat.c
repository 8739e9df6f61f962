/* ridge stat */
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "groups/catalog.h"
#include "measure/measure.h"

static bool add_events(struct request *request, const char *list, struct error *error)
{
    static const char separators[] = ", \t\r\n";
    const char *rest = list + strspn(list, separators);
    if (*rest == '\0')
        return FAIL(error, "-e names no event");
    for (; *rest; rest += strspn(rest, separators)) {
        int length = (int)strcspn(rest, separators);
        struct event_spec event;
        if (!event_spec_parse(&event, arena_printf(request->arena, "%.*s", length, rest),
                              request->arena, error))
            return false;
        request_add_event(request, &event);
        rest += length;
    }
    return true;
}

static bool read_request(struct request *request, const struct arguments *arguments,
                         struct error *error)
{
    for (size_t i = 0; i < arguments->use_count; i++) {
        const struct option_use *use = &arguments->uses[i];
        if (use->id == OPTION_EVENT && !add_events(request, use->value, error))
            return false;
        if (use->id == OPTION_GROUP) {
            struct group group;
            if (!group_find(use->value, &group, request->arena, error))
                return false;
            request_add_group(request, &group);
        }
    }
    return arguments->operands[0] ||
           FAIL(error, "stat needs a program to measure, as in: ridge stat -g FLOPS_DP -- ./a.out");
}

static bool is_missing_for(const struct reading *reading, const char *reason)
{
    return !reading_known(reading) && strcmp(reading->reason, reason) == 0;
}

/* "a, b, c, d and 3 more", or "" for none. */
static const char *enumerate(const struct texts *names, size_t most, struct arena *arena)
{
    const char *text = texts_join(arena, names->items, MIN(names->count, most), ", ");
    return names->count > most ? arena_printf(arena, "%s and %zu more", text, names->count - most)
                               : text;
}

static void announce_reason(const struct plan *plan, const char *reason)
{
    const struct request *request = plan->request;
    struct arena *arena = request->arena;
    struct texts events = {0}, metrics = {0};
    for (size_t i = 0; i < request->event_count; i++)
        if (is_missing_for(&plan->outlook.events[i], reason))
            texts_add(&events, arena, request->events[i].key);
    for (size_t i = 0; i < request->metric_count; i++)
        if (is_missing_for(&plan->outlook.metrics[i], reason))
            texts_add(&metrics, arena, request->metrics[i].name);

    say(arena_printf(arena, "%s will be unavailable: %s", enumerate(&events, 4, arena), reason));
    if (metrics.count)
        say(arena_printf(arena, "  and so will %s", enumerate(&metrics, 12, arena)));
}

static void announce_missing(const struct plan *plan)
{
    struct texts reasons = {0};
    for (size_t i = 0; i < plan->request->event_count; i++) {
        const struct reading *event = &plan->outlook.events[i];
        if (!reading_known(event) && texts_find(&reasons, event->reason) == reasons.count) {
            texts_add(&reasons, plan->request->arena, event->reason);
            announce_reason(plan, event->reason);
        }
    }
}

struct report {
    const struct result *result;
    enum format format;
    struct table_style style;
};

static bool write_report(FILE *out, const void *context)
{
    const struct report *report = context;
    return report_result(out, report->format, report->result, report->style);
}

static int deliver(const struct result *result, const struct arguments *arguments,
                   const struct output *output)
{
    /* These would hide the program's exit status. It is too late for it to inherit this. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    int status = result->signal ? -result->signal : result->exit_status;
    struct table_style style = {output_width(output),
                                arguments->values[OPTION_ALL_THREADS] != NULL};
    struct report report = {result, arguments->format, style};
    struct error error;
    if (output_write(output, write_report, &report, &error) || !arguments->values[OPTION_OUTPUT])
        return status;

    /* The run may have taken hours, so its result is not thrown away. */
    say(arena_printf(arguments->arena, "%s; here is the report instead", error.message));
    output_write(&(struct output){"", .fd = STDERR_FILENO}, write_report, &report, &error);
    return status ? status : EXIT_RIDGE_FAILED;
}

static int run_stat(const struct arguments *arguments)
{
    struct arena *arena = arguments->arena;
    struct error error;
    struct request request = {.arena = arena};
    struct output output;
    if (!read_request(&request, arguments, &error) ||
        !output_prepare(&output, arguments->values[OPTION_OUTPUT], STDERR_FILENO, arena, &error))
        return complain(&error, EXIT_USAGE);

    struct survey survey;
    if (!survey_take(&survey, request.wanted, arena, &error))
        return complain(&error, EXIT_RIDGE_FAILED);
    if (request.event_count == 0 &&
        !request_default(&request, &survey, arguments->preference, &error))
        return complain(&error, EXIT_USAGE);
    struct plan plan;
    if (!plan_make(&plan, &request, &survey, arguments->preference, &error))
        return complain(&error, EXIT_RIDGE_FAILED);
    if (arguments->format == FORMAT_TABLE || !output_is_standard_error(&output))
        announce_missing(&plan);

    struct program program = {.argv = arguments->operands, .envp = arguments->environment};
    struct result result;
    if (measure_program(&plan, &program, &result, &error))
        return deliver(&result, arguments, &output);
    if (program.start_errno == 0)
        return complain(&error, EXIT_RIDGE_FAILED);
    return complain(&error, program.start_errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE);
}

const struct command stat_command = {
    .name = "stat",
    .operands = "[--] PROGRAM [ARGUMENT]...",
    .summary = "measure a program",
    .details = "Runs PROGRAM once and reports, on standard error, what it and its threads and\n"
               "children did. Exits as PROGRAM did. Without -g or -e it gives an overview.\n"
               "\n"
               "Examples:\n"
               "  ridge stat -g FLOPS_DP -- ./a.out\n"
               "  ridge stat -e instructions,page_faults -o result.json -- make",
    .accepts =
        {
            [OPTION_GROUP] = true,
            [OPTION_EVENT] = true,
            [OPTION_SOURCE] = true,
            [OPTION_FORMAT] = true,
            [OPTION_OUTPUT] = true,
            [OPTION_ALL_THREADS] = true,
            [OPTION_HELP] = true,
        },
    .runs_program = true,
    .run = run_stat,
};
