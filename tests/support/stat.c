#include "support/stat.h"

#include <unistd.h>

#include "support/check.h"
#include "support/files.h"

struct stat_run run_stat_prepared(void (*prepare)(void), const char *const words[])
{
    const char *path = scratch_path("stat-result.json");
    struct command_line line = words_joined(WORDS(RIDGE_COMMAND, "stat", "-o", path), words);
    struct stat_run run = {.outcome = run_prepared(prepare, line.words)};
    json_error_t error;
    run.result = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    unlink(path);
    if (!run.result)
        fail_msg("no result (%s); exit %d: %s", error.text, run.outcome.status, run.outcome.err);
    run.region = json_array_get(json_object_get(run.result, "regions"), 0);
    run.threads = json_object_get(run.region, "threads");
    return run;
}

struct stat_run run_stat(const char *const words[])
{
    return run_stat_prepared(NULL, words);
}

void stat_run_free(struct stat_run *run)
{
    outcome_free(&run->outcome);
    json_decref(run->result);
}

static json_t *member_of(json_t *scope, const char *kind, const char *name)
{
    json_t *member = json_object_get(json_object_get(scope, kind), name);
    if (!member)
        fail_msg("the result's %s lack %s", kind, name);
    return member;
}

json_t *event_of(json_t *scope, const char *name)
{
    return member_of(scope, "events", name);
}

json_t *metric_of(json_t *scope, const char *name)
{
    return member_of(scope, "metrics", name);
}

static json_t *value_of(json_t *member, const char *name)
{
    json_t *value = json_object_get(member, "value");
    if (!json_is_number(value))
        fail_msg("%s is unavailable: %s", name, text_of(member, "reason"));
    return value;
}

uint64_t count_of(json_t *scope, const char *event)
{
    json_t *value = value_of(event_of(scope, event), event);
    assert_true(json_is_integer(value));
    return json_integer_value(value);
}

double number_of(json_t *scope, const char *metric)
{
    return json_number_value(value_of(metric_of(scope, metric), metric));
}

const char *text_of(json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

const char *warning_with(json_t *result, const char *part)
{
    json_t *warnings = json_object_get(result, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *warning = json_string_value(json_array_get(warnings, i));
        if (strstr(warning, part))
            return warning;
    }
    return NULL;
}
