#include "measure/search.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <paths.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The test that shells make: a script has no NUL in its first line. */
static bool looks_like_script(const char *path)
{
    char start[128];
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t size = read(fd, start, sizeof start);
    close(fd);
    if (size < 0)
        return false;
    const char *line_end = memchr(start, '\n', size);
    return !memchr(start, '\0', line_end ? line_end - start : size);
}

static int exec_file(const struct source *source, void *counters, const char *path,
                     char *const argv[], char *const envp[])
{
    source->exec(counters, path, argv, envp);
    int cause = errno;
    struct stat status;
    if (cause == EACCES && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return EISDIR;
    if (cause != ENOEXEC || !looks_like_script(path))
        return cause;

    size_t count = 0;
    while (argv[count])
        count++;
    const char *shell_argv[count + 2];
    shell_argv[0] = _PATH_BSHELL;
    shell_argv[1] = path;
    memcpy((void *)&shell_argv[2], (const void *)&argv[1], count * sizeof *argv);
    source->exec(counters, _PATH_BSHELL, (char *const *)shell_argv, envp);
    return errno;
}

int search_and_exec(const struct source *source, void *counters, char *const argv[],
                    char *const envp[])
{
    const char *name = argv[0];
    if (strchr(name, '/'))
        return exec_file(source, counters, name, argv, envp);

    int cause = ENOENT;
    const char *rest = getenv("PATH");
    for (rest = rest ? rest : _PATH_DEFPATH;; rest++) {
        int length = (int)strcspn(rest, ":");
        char path[PATH_MAX];
        int size = snprintf(path, sizeof path, "%.*s%s%s", length, rest, length ? "/" : "", name);
        struct stat status;
        if (size < (int)sizeof path && stat(path, &status) == 0 && !S_ISDIR(status.st_mode)) {
            cause = exec_file(source, counters, path, argv, envp);
            /* A later directory may have a file of this name that can be executed. */
            if (cause != EACCES)
                return cause;
        }
        rest += length;
        if (*rest == '\0')
            return cause;
    }
}
