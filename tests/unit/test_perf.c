/* The path that hardware events take, run on software events, so that it needs no PMU. */
#include <unistd.h>

#include "measure/program.h"
#include "sources/perf/counters.h"
#include "support/check.h"
#include "support/privileges.h"

static struct arena arena;
static const struct perf_spec specs[] = {
    {EVENT_INSTRUCTIONS, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, ORIGIN_HARDWARE, false},
    {EVENT_BRANCHES, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, ORIGIN_HARDWARE, false},
    {EVENT_BRANCH_MISSES, PERF_TYPE_SOFTWARE, 999, ORIGIN_HARDWARE, false},
    {EVENT_CPU_TIME, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, ORIGIN_KERNEL, false},
};

static struct tally count_workers(char *threads, char *pages, bool attends)
{
    need_perf_event(false);
    if (!kernel_tells_thread_counts())
        skip_because("this kernel does not tell each thread's counts");
    struct source source = hardware_source;
    if (!attends)
        source.attend = NULL;
    struct program program = {.argv = (char *[]){PROGRAMS "/workers", threads, pages, NULL},
                              .envp = environ};
    struct tally tally = tally_blank(&arena);
    struct error error;
    struct signal_relay relay;
    void *counters = perf_counters_open(specs, COUNT_OF(specs), &arena, &error);
    if (!counters || !relay_open(&relay, &error) ||
        !program_run(&program, &relay, &source, counters, &error) ||
        !source.read(counters, &tally, &error))
        fail_msg("%s", error.message);
    relay_close(&relay);
    source.close(counters);
    assert_int_equal(program.wait_status, 0);
    return tally;
}

TEST(each_thread_gets_its_own_count_of_each_event_in_a_group)
{
    struct tally tally = count_workers("6", "500", true);
    assert_int_equal(tally.thread_count, 7);
    assert_false(tally.threads_missing);
    for (size_t n = 1; n < tally.thread_count; n++) {
        const struct reading *events = tally.threads[n].events;
        assert_int_equal(events[EVENT_INSTRUCTIONS].origin, ORIGIN_HARDWARE);
        assert_in_range(events[EVENT_INSTRUCTIONS].count, 500 * n, 500 * n + 50);
        assert_true(reading_known(&events[EVENT_BRANCHES]) && events[EVENT_BRANCHES].count == 0);
        assert_false(reading_known(&events[EVENT_BRANCH_MISSES]));
    }
    assert_int_equal(tally.totals[EVENT_INSTRUCTIONS].origin, ORIGIN_HARDWARE);
    assert_contains(tally.totals[EVENT_BRANCH_MISSES].reason, "needs a PMU");
}

TEST(lost_records_cost_the_threads_values_and_not_the_total)
{
    struct tally tally = count_workers("1000", "0", false);
    if (sysconf(_SC_PAGESIZE) > 32768)
        skip_because("rings of these large pages hold every record");
    assert_true(tally.threads_missing);
    assert_contains(tally.warnings.items[0], "faster than Ridge could take note");
    assert_false(reading_known(&tally.threads[1].events[EVENT_INSTRUCTIONS]));
    assert_true(tally.totals[EVENT_INSTRUCTIONS].count >= 100);
}

TEST(a_multiplexed_count_is_scaled_by_the_time_on_all_cpus)
{
    struct perf_value value = {.count = 100, .enabled_ns = 8000, .running_ns = 1500};
    perf_value_add(&value, (struct perf_value){.count = 50, .enabled_ns = 8000, .running_ns = 500});
    struct reading reading = perf_reading(&specs[0], value);
    assert_int_equal(reading.origin, ORIGIN_SCALED);
    assert_int_equal(reading.count, 600);
    assert_true(reading.share == 0.25);
}

/* The times are those that these kernels gave for one program on two emulated CPUs. */
TEST(the_whole_time_survives_each_kernels_bookkeeping)
{
    struct perf_value unshared_6_1 = {.enabled_ns = 353888, .running_ns = 353888};
    struct perf_value clock_6_1 = {.enabled_ns = 359152, .running_ns = 359152};
    assert_int_equal(perf_whole_time(unshared_6_1, clock_6_1), unshared_6_1.running_ns);

    struct perf_value shared_7_2 = {.enabled_ns = 154652352, .running_ns = 97371536};
    struct perf_value clock_7_2 = {.enabled_ns = 159377952, .running_ns = 212253936};
    assert_int_equal(perf_whole_time(shared_7_2, clock_7_2), clock_7_2.running_ns);
}

TEST(a_counter_that_never_ran_is_not_zero)
{
    struct reading reading = perf_reading(&specs[0], (struct perf_value){.enabled_ns = 1});
    assert_int_equal(reading.origin, ORIGIN_UNAVAILABLE);
}

TEST(the_probe_notices_an_event_that_opens_and_counts_nothing)
{
    need_perf_event(false);
    assert_contains(perf_probe(&specs[1], true, &arena).reason, "counts nothing");
    assert_int_equal(perf_probe(&specs[3], true, &arena).origin, ORIGIN_KERNEL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thread_gets_its_own_count_of_each_event_in_a_group),
        cmocka_unit_test(lost_records_cost_the_threads_values_and_not_the_total),
        cmocka_unit_test(a_multiplexed_count_is_scaled_by_the_time_on_all_cpus),
        cmocka_unit_test(the_whole_time_survives_each_kernels_bookkeeping),
        cmocka_unit_test(a_counter_that_never_ran_is_not_zero),
        cmocka_unit_test(the_probe_notices_an_event_that_opens_and_counts_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
