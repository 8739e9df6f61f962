/* The program starts, runs and ends as it would without Ridge, natively and under the engine. */
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/arena.h"
#include "support/check.h"
#include "support/files.h"
#include "support/stat.h"

static struct arena arena;
static const char *const events[] = {"cpu_time", "instructions"};
static const char *input_path;

static void make_odd_surroundings(void)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    signal(SIGCHLD, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = 300;
    setrlimit(RLIMIT_NOFILE, &files);
    umask(027);
    int input = open(input_path, O_RDONLY);
    must(input >= 0, input_path);
    dup2(input, STDIN_FILENO);
}

TEST(the_program_inherits_what_it_would_without_ridge)
{
    const char *program = PROGRAMS "/inheritance";
    input_path = scratch_file("input", "some input\n");
    struct outcome native = run_prepared(make_odd_surroundings, WORDS(program, "", "\xff"));
    assert_contains(native.out, "signal 17 blocked 0 ignored 1");
    assert_contains(native.out, "some input");
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        struct stat_run run =
            run_stat_prepared(make_odd_surroundings, WORDS("-e", events[i], program, "", "\xff"));
        assert_string_equal(run.outcome.out, native.out);
        assert_int_equal(run.outcome.status, 0);
        stat_run_free(&run);
    }
    outcome_free(&native);
}

TEST(ridge_dies_of_the_programs_signal_after_reporting)
{
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        struct stat_run run = run_stat(WORDS("-e", events[i], "sh", "-c", "kill -TERM $$"));
        assert_int_equal(run.outcome.signal, SIGTERM);
        assert_int_equal(json_integer_value(json_object_get(run.result, "exit_status")), 143);
        assert_int_equal(json_integer_value(json_object_get(run.result, "signal")), SIGTERM);
        stat_run_free(&run);
    }
}

TEST(programs_are_found_and_refused_as_by_a_shell)
{
    assert_int_equal(mkdir(scratch_path("later"), 0755), 0);
    scratch_file("shadowed", "exit 1\n");
    scratch_executable("later/shadowed", "#!/bin/sh\nexit 4\n");
    scratch_executable("no-shebang", "exit $1\n");
    const char *binary = scratch_executable("binary", "\177ELF");
    assert_int_equal(truncate(binary, 100), 0);
    const struct {
        const char *program;
        int status;
        const char *message;
    } cases[] = {
        {"no-such-program", 127, "no-such-program: command not found"},
        {"./no-such-program", 127, "No such file"},
        {scratch_executable("bad-shebang", "#!/no/such/shell\n"), 127, "interpreter"},
        {scratch_file("plain", "exit 0\n"), 126, "Permission denied"},
        {"plain", 126, "Permission denied"},
        {"/", 126, "Is a directory"},
        {binary, 126, "Exec format error"},
        {"shadowed", 4, "exited with 4"},
        {"no-shebang", 5, "exited with 5"},
    };
    const char *path = arena_printf(&arena, "PATH=%s:%s", scratch_path(""), scratch_path("later"));
    for (size_t i = 0; i < COUNT_OF(cases) * COUNT_OF(events); i++) {
        size_t row = i / COUNT_OF(events);
        struct outcome outcome =
            run_command(WORDS("env", path, RIDGE_COMMAND, "stat", "-e",
                              events[i % COUNT_OF(events)], cases[row].program, "5"));
        assert_contains(outcome.err, cases[row].message);
        assert_int_equal(outcome.status, cases[row].status);
        outcome_free(&outcome);
    }
}

/* Runs Ridge on a terminal, and interrupts it with a signal, or (0) by typing Ctrl-C. */
static void expect_interruption(const char *event, int number, int program_status)
{
    const char *report = scratch_path("interrupted.json");
    int terminal;
    pid_t ridge = forkpty(&terminal, NULL, NULL, NULL);
    if (ridge < 0)
        skip_because("there are no pseudo-terminals here");
    if (ridge == 0) {
        execl(RIDGE_COMMAND, "ridge", "stat", "-e", event, "-o", report, PROGRAMS "/interruptible",
              NULL);
        _exit(127);
    }
    char seen[4096] = "";
    for (size_t size = 0; !strstr(seen, "ready"); size++)
        assert_true(size + 1 < sizeof seen && read(terminal, seen + size, 1) == 1);
    assert_true(number ? kill(ridge, number) == 0 : write(terminal, "\003", 1) == 1);

    int status;
    assert_int_equal(waitpid(ridge, &status, 0), ridge);
    close(terminal);
    assert_int_equal(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
                     program_status);
    json_t *result = json_load_file(report, 0, NULL);
    assert_int_equal(json_integer_value(json_object_get(result, "exit_status")), program_status);
    json_decref(result);
    unlink(report);
}

TEST(an_interruption_reaches_the_program_once_and_leaves_a_report)
{
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        expect_interruption(events[i], 0, 41);
        expect_interruption(events[i], SIGINT, 41);
        expect_interruption(events[i], SIGTERM, 128 + SIGTERM);
    }
}

int main(void)
{
    setenv("RIDGE_SOURCE", "software", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_program_inherits_what_it_would_without_ridge),
        cmocka_unit_test(ridge_dies_of_the_programs_signal_after_reporting),
        cmocka_unit_test(programs_are_found_and_refused_as_by_a_shell),
        cmocka_unit_test(an_interruption_reaches_the_program_once_and_leaves_a_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
