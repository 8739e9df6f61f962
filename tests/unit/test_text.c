#include <jansson.h>
#include <stdlib.h>

#include "base/nearest.h"
#include "base/text.h"
#include "support/check.h"
#include "support/command.h"
#include "support/random.h"

static struct arena arena;

static char *random_bytes(uint64_t *seed)
{
    static const char bytes[] =
        "a' \"\\$\n\x1b\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xdf\xe0\xed\xef\xf0\xf4\xf5";
    size_t length = random_below(seed, 6);
    char *text = arena_array(&arena, length + 1, 1);
    for (size_t i = 0; i < length; i++)
        text[i] = bytes[random_below(seed, sizeof bytes - 1)];
    return text;
}

TEST(only_what_jansson_rejects_is_escaped)
{
    uint64_t seed = 1;
    for (int i = 0; i < 50000; i++) {
        const char *text = random_bytes(&seed);
        json_t *original = json_string(text), *escaped = json_string(text_as_utf8(&arena, text));
        assert_non_null(escaped);
        assert_int_equal(text_as_utf8(&arena, text) == text, original != NULL);
        json_decref(original);
        json_decref(escaped);
    }
}

TEST(control_characters_do_not_reach_a_terminal)
{
    assert_string_equal(text_printable(&arena, "\x1b[2J\n\xc2\x9b größe \xff"),
                        "\\x1b[2J\\x0a\\xc2\\x9b größe \\xff");
}

TEST(bash_reads_a_shell_line_back_as_its_words)
{
    uint64_t seed = 2;
    char *words[300] = {"printf", "%s|"};
    const char *expected = "";
    for (size_t i = 2; i + 1 < COUNT_OF(words); i++) {
        words[i] = random_bytes(&seed);
        expected = arena_printf(&arena, "%s%s|", expected, words[i]);
    }
    struct outcome outcome = run_command(WORDS("bash", "-c", text_shell_line(&arena, words)));
    if (outcome.status == 127)
        skip_because("there is no bash");
    assert_string_equal(outcome.out, expected);
    outcome_free(&outcome);
}

TEST(the_nearest_name_has_the_fewest_edits)
{
    struct nearest nearest = {.typed = "Kitten"};
    nearest_offer(&nearest, "sitting");
    assert_int_equal(nearest.distance, 3);
    assert_false(nearest_is_close(&nearest));
    nearest_offer(&nearest, "MITTEN");
    nearest_offer(&nearest, "dog");
    assert_string_equal(nearest.name, "MITTEN");
    assert_int_equal(nearest.distance, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_jansson_rejects_is_escaped),
        cmocka_unit_test(control_characters_do_not_reach_a_terminal),
        cmocka_unit_test(bash_reads_a_shell_line_back_as_its_words),
        cmocka_unit_test(the_nearest_name_has_the_fewest_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
