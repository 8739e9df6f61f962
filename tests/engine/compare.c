#include "compare.h"

struct stat_run run_both_ways(const char *events, const char *const command[])
{
    struct command_line line =
        words_joined(WORDS("--source", "software", "-e", events, "--"), command);
    struct outcome native = run_command(command);
    struct stat_run run = run_stat(line.words);
    assert_string_equal(run.outcome.out, native.out);
    assert_int_equal(run.outcome.out_size, native.out_size);
    assert_memory_equal(run.outcome.out, native.out, native.out_size);
    assert_int_equal(run.outcome.status, native.status);
    assert_contains(run.outcome.err, native.err);
    outcome_free(&native);
    return run;
}

void require(const char *const command[])
{
    struct outcome outcome = run_command(command);
    int status = outcome.status;
    outcome_free(&outcome);
    if (status != 0) {
        print_message("skipped: %s does not run here\n", command[0]);
        skip();
    }
}
