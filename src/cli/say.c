#include "base/text.h"
#include "cli/cli.h"

void say(const char *message)
{
    struct arena arena = {0};
    fprintf(stderr, "ridge: %s\n", text_printable(&arena, message));
    arena_free(&arena);
}

int complain(const struct error *error, int status)
{
    say(error->message);
    return status;
}
