#include "support/files.h"

#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

struct kept_path {
    struct kept_path *next;
    char *path;
};

static char directory[] = "/tmp/ridge-test-XXXXXX";
static struct kept_path *paths;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_directory(void)
{
    nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!paths)
        must(mkdtemp(directory) && atexit(remove_directory) == 0, "mkdtemp");
    struct kept_path *kept = malloc(sizeof *kept);
    must(kept && asprintf(&kept->path, "%s/%s", directory, name) > 0, "malloc");
    kept->next = paths;
    paths = kept;
    return kept->path;
}

const char *scratch_file(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "we");
    must(file != NULL, path);
    fputs(text, file);
    must(fclose(file) == 0, path);
    return path;
}

const char *scratch_executable(const char *name, const char *text)
{
    const char *path = scratch_file(name, text);
    must(chmod(path, 0755) == 0, path);
    return path;
}

char *read_and_close(int fd, size_t *size)
{
    struct stat status;
    must(fstat(fd, &status) == 0, "fstat");
    char *text = calloc(status.st_size + 1, 1);
    must(text && pread(fd, text, status.st_size, 0) == status.st_size, "pread");
    close(fd);
    if (size)
        *size = status.st_size;
    return text;
}
