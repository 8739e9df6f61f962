#include "groups/formula.h"
#include "support/check.h"
#include "support/random.h"

static struct arena arena;
static struct error error;
static const char *names[] = {
    "PMC0", "PMC1", "PMC10", "PMC3:EDGEDETECT", "CBOX0C0:STATE=0x3F", "PMC4:INVERT", "PMC4:KERNEL"};
static const struct texts counters = {names, COUNT_OF(names)};
/* time, inverseClock, sockets and NUMA domains, then the counters. */
static const double inputs[] = {0.5, 1e-9, 2, 4, 6, 0, 100, 7, 11, 13, 17};

static const char *evaluate(const char *text, double *value)
{
    struct formula formula;
    if (!formula_parse(&formula, text, &counters, &arena, &error))
        return error.message;
    return formula_evaluate(&formula, inputs, value);
}

static double value_of(const char *text)
{
    double value = NAN;
    const char *failure = evaluate(text, &value);
    if (failure)
        fail_msg("%s: %s", text, failure);
    return value;
}

TEST(formulas_have_their_textbook_values)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"1+2*3", 7},
        {"(1+2)*3", 9},
        {"8-3-2", 3},
        {"8/4/2", 1},
        {"2^3^2", 512},
        {"2*3^2", 18},
        {"-2^2", -4},
        {"2^-1", 0.5},
        {"-(2)", -2},
        {"3*-2", -6},
        {"7%4", 3},
        {"-7%4", -3},
        {"1E3+1", 1001},
        {"1.E-06", 1e-6},
        {".5", 0.5},
        {"true+true+false", 2},
        {"PMC0/time", 12},
        {"1/inverseClock", 1e9},
        {"num_sockets*num_numadomains", 8},
        {"PMC10+PMC1", 100},
        {"pmc0", 6},
        {"PMC3:EDGEDETECT", 7},
        {"PMC3", 7},
        {"CBOX0C0:STATE=0x3F+1", 12},
        {"PMC4:KERNEL-PMC4:INVERT", 4},
        {"abs(-3)", 3},
        {"floor(2.5)", 2},
        {"ceil(2.5)", 3},
        {"sqrt(16)", 4},
        {"cbrt(27)", 3},
        {"log(exp(2))", 2},
        {"4*arctan(1)", M_PI},
        {"sin(acos(0))", 1},
        {"min(3,1,2)", 1},
        {"max(1,PMC0,2)", 6},
        {"sum(1,2,3)", 6},
        {"avg(1,2,6)", 3},
        {"median(4,1,3,2)", 2},
        {"var(2,4,4,4,5,5,7,9)", 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(value_of(cases[i].text), cases[i].value, 1e-14);
}

TEST(a_fault_is_named_and_gives_no_value)
{
    static const char *const cases[][2] = {
        {"PMC0/PMC1", "divides by zero"},
        {"1%PMC1", "divides by zero"},
        {"min(1,1/PMC1)", "divides by zero"},
        {"sqrt(-1)", "no finite value"},
        {"1/exp(1000)", "no finite value"},
        {"FIXC1/2", "uses FIXC1, which EVENTSET does not"},
        {"PMC0:INVERT", "uses PMC0:INVERT"},
        {"PMC4", "add its options"},
        {"tim", "did you mean time?"},
        {"sqr(4)", "did you mean sqrt?"},
        {"sqrt(1,2)", "takes one"},
        {"max()", "needs a number"},
        {"(1+2", "ends where it needs \")\""},
        {"1+2)", "\")\" where its formula needs an operator"},
        {"2PMC0", "needs an operator"},
        {"1,5", "needs an operator"},
        {"1E999", "finite number"},
        {"", "ends where"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value;
        assert_contains(evaluate(cases[i][0], &value), cases[i][1]);
    }
}

static const char *repeated(const char *start, const char *part, size_t count, const char *end)
{
    char *middle = arena_array(&arena, count + 1, strlen(part));
    for (size_t i = 0; i < count; i++)
        stpcpy(middle + i * strlen(part), part);
    return arena_printf(&arena, "%s%s%s", start, middle, end);
}

TEST(depth_is_limited_and_length_is_not)
{
    double value;
    assert_true(value_of(repeated(repeated("", "(", 64, "1"), ")", 64, "")) == 1);
    assert_contains(evaluate(repeated("", "(", 65, "1"), &value), "nested more than 64");
    assert_contains(evaluate(repeated("", "-", 100000, "1"), &value), "nested");
    assert_contains(evaluate(repeated("", "1^", 100000, "1"), &value), "nested");
    assert_contains(evaluate(repeated("sum(", "1,", 1024, "1)"), &value), "more than 1024");
    assert_true(value_of(repeated("sum(", "1,", 1023, "1)")) == 1024);
    assert_true(value_of(repeated("", "1+", 9999, "1")) == 10000);
}

/* Builds a sum of products, working out its value in integers alongside. */
static const char *random_sum(uint64_t *seed, int depth, long *sum)
{
    const char *text = "";
    *sum = 0;
    for (size_t terms = 1 + random_below(seed, 3); terms > 0; terms--) {
        bool minus = random_below(seed, 2);
        text = arena_printf(&arena, "%s%s", text, minus ? "-" : *text ? "+" : "");
        long product = 1;
        for (size_t factors = 1 + random_below(seed, 2); factors > 0; factors--) {
            long factor = (long)random_below(seed, 7);
            const char *part = factor == 6 ? "PMC0" : arena_printf(&arena, "%ld", factor);
            if (depth > 0 && random_below(seed, 2))
                part = arena_printf(&arena, "(%s)", random_sum(seed, depth - 1, &factor));
            text = arena_printf(&arena, "%s%s%s", text, part, factors > 1 ? "*" : "");
            product *= factor;
        }
        *sum += minus ? -product : product;
    }
    return text;
}

TEST(random_expressions_agree_with_integer_arithmetic)
{
    uint64_t seed = 3;
    for (int i = 0; i < 2000; i++) {
        long expected;
        const char *text = random_sum(&seed, 2, &expected);
        if (value_of(text) != (double)expected)
            fail_msg("%s is not %ld", text, expected);
    }
}

TEST(random_tokens_give_a_finite_value_or_a_message)
{
    static const char *const tokens[] = {"(", ")", "+", "-", "*",    "/",    "^",    "%", ",",
                                         ".", "1", "0", "E", "PMC0", "max(", "log(", ":", "\xff"};
    uint64_t seed = 4;
    size_t accepted = 0;
    for (int i = 0; i < 20000; i++) {
        const char *text = "";
        for (size_t count = random_below(&seed, 7); count > 0; count--)
            text =
                arena_printf(&arena, "%s%s", text, tokens[random_below(&seed, COUNT_OF(tokens))]);
        double value = NAN;
        const char *failure = evaluate(text, &value);
        assert_true(failure ? *failure != '\0' : isfinite(value));
        accepted += !failure;
    }
    assert_true(accepted > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_have_their_textbook_values),
        cmocka_unit_test(a_fault_is_named_and_gives_no_value),
        cmocka_unit_test(depth_is_limited_and_length_is_not),
        cmocka_unit_test(random_expressions_agree_with_integer_arithmetic),
        cmocka_unit_test(random_tokens_give_a_finite_value_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
