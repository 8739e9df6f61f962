/* Other people's programs, against theory and against Valgrind. */
#include <stdio.h>
#include <stdlib.h>

#include "compare.h"
#include "support/files.h"

/* The distribution's, not a version manager's chain of shell scripts. */
#define PYTHON "/usr/bin/python3"

static void check_dgemm(void)
{
    const double order = 1024;
    const double flops = 2 * order * order * order;
    setenv("OPENBLAS_NUM_THREADS", "2", 1);
    require(WORDS(PROGRAM("dgemm"), "8"));
    struct stat_run run = run_both_ways("flops_dp", WORDS(PROGRAM("dgemm"), "1024"));
    assert_near(count_of(run.region, "flops_dp"), flops, 0.02);
    /* OpenBLAS starts no more threads than there are CPUs. */
    size_t threads = json_array_size(run.threads);
    assert_in_range(threads, 1, 2);
    for (size_t i = 0; i < threads; i++)
        assert_near(count_of(json_array_get(run.threads, i), "flops_dp"), flops / threads, 0.1);
    stat_run_free(&run);
}

TEST(dgemm_does_twice_n_cubed_flops)
{
    check_dgemm();
}

TEST(dgemm_does_the_same_in_each_kernel)
{
    if (getenv("OPENBLAS_CORETYPE"))
        skip_because("OPENBLAS_CORETYPE is set, so the other kernels may not work on this CPU");
    const struct {
        const char *name;
        bool runs;
    } kernels[] = {
        {"Nehalem", __builtin_cpu_supports("sse4.2")},
        {"Sandybridge", __builtin_cpu_supports("avx")},
        {"Haswell", __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")},
        {"SkylakeX", __builtin_cpu_supports("avx512vl")},
    };
    for (size_t i = 0; i < sizeof(kernels) / sizeof(kernels[0]); i++) {
        if (!kernels[i].runs) {
            print_message("skipped: this CPU cannot run the %s kernel\n", kernels[i].name);
            continue;
        }
        setenv("OPENBLAS_CORETYPE", kernels[i].name, 1);
        check_dgemm();
    }
    unsetenv("OPENBLAS_CORETYPE");
}

/* The number after a label, in which commas part the thousands. */
static uint64_t number_after(const char *text, const char *label)
{
    assert_contains(text, label);
    uint64_t number = 0;
    for (const char *c = strstr(text, label) + strlen(label); strchr(" ,0123456789", *c); c++)
        if (*c >= '0')
            number = number * 10 + (*c - '0');
    return number;
}

TEST(gzip_runs_as_many_instructions_as_under_valgrind)
{
    require(WORDS("gzip", "--version"));
    require(WORDS("valgrind", "--tool=lackey", "true"));
    const char *input = scratch_path("numbers");
    require(WORDS("sh", "-c", "seq 300000 >\"$0\"", input));
    struct outcome peer = run_command(
        WORDS("valgrind", "--tool=lackey", "--vex-guest-chase=no", "gzip", "-c", input));
    struct stat_run run = run_both_ways("instructions", WORDS("gzip", "-c", input));
    uint64_t expected = number_after(peer.err, "guest instrs:");
    print_message("Valgrind %lu, Ridge %lu\n", expected, count_of(run.region, "instructions"));
    assert_near(count_of(run.region, "instructions"), expected, 0.02);
    outcome_free(&peer);
    stat_run_free(&run);
}

static uint64_t python_flops(const char *additions)
{
    static const char loop[] = "import sys\n"
                               "x = 0.0\n"
                               "for _ in range(int(sys.argv[1])):\n"
                               "    x += 0.1\n"
                               "print(x.hex())\n";
    struct stat_run run = run_both_ways("flops_dp", WORDS(PYTHON, "-I", "-c", loop, additions));
    uint64_t flops = count_of(run.region, "flops_dp");
    stat_run_free(&run);
    return flops;
}

TEST(a_million_python_additions_are_a_million_flops)
{
    require(WORDS(PYTHON, "--version"));
    uint64_t flops = python_flops("1000000");
    /* The interpreter does a few hundred as it starts. */
    assert_near(flops, 1000000, 0.005);
    assert_int_equal(python_flops("2000000") - flops, 1000000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dgemm_does_twice_n_cubed_flops),
        cmocka_unit_test(dgemm_does_the_same_in_each_kernel),
        cmocka_unit_test(gzip_runs_as_many_instructions_as_under_valgrind),
        cmocka_unit_test(a_million_python_additions_are_a_million_flops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
