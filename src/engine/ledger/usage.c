#include "engine/ledger/usage.h"

#include <fcntl.h>
#include <sys/resource.h>

#include "engine/sys/chars.h"
#include "engine/sys/kernel.h"

/* Fields of /proc/PID/stat, numbered as in proc(5). */
enum {
    STAT_STATE = 3,
    STAT_MINOR_FAULTS = 10,
    STAT_MAJOR_FAULTS = 12,
    STAT_START_TIME = 22,
    STAT_PROCESSOR = 39
};

struct task_file {
    char directory[64];
    char text[8192];
};

/* A file that cannot be read is empty. */
static void load(struct task_file *file, const char *name)
{
    char path[96];
    chars_put(chars_put(path, file->directory), name);
    long length = 0;
    long fd = KERNEL(open, path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        length = KERNEL(read, fd, file->text, sizeof(file->text) - 1);
        KERNEL(close, fd);
    }
    file->text[length > 0 ? length : 0] = '\0';
}

static int64_t number_at(const char *text)
{
    if (!text || *text < '0' || *text > '9')
        return ENGINE_USAGE_UNKNOWN;
    return (int64_t)chars_take_number(&text);
}

static int64_t labelled_number(const char *text, const char *label)
{
    for (; *text != '\0'; text++) {
        const char *value = chars_after(text, label);
        if (!value)
            continue;
        while (*value == ' ' || *value == '\t' || *value == ':')
            value++;
        return number_at(value);
    }
    return ENGINE_USAGE_UNKNOWN;
}

/* Field 2 is the thread's name in parentheses, and may hold any character. */
static const char *stat_field(const char *text, int field)
{
    const char *at = NULL;
    for (; *text != '\0'; text++)
        if (*text == ')')
            at = text;
    for (int current = 2; at && current < field; at++) {
        if (*at == '\0')
            return NULL;
        current += *at == ' ';
    }
    return at;
}

static int64_t sum(int64_t a, int64_t b)
{
    return a < 0 || b < 0 ? ENGINE_USAGE_UNKNOWN : a + b;
}

static int64_t read_migrations(struct task_file *file, bool wanted)
{
    if (!wanted)
        return ENGINE_USAGE_UNKNOWN;
    load(file, "/sched");
    return labelled_number(file->text, "\nse.nr_migrations");
}

/* All but the CPU time. Leaves the stat file loaded. */
static void read_task(struct task_file *file, int64_t *usage, bool migrations)
{
    usage[ENGINE_CPU_MIGRATIONS] = read_migrations(file, migrations);
    load(file, "/status");
    usage[ENGINE_CONTEXT_SWITCHES] =
        sum(labelled_number(file->text, "\nvoluntary_ctxt_switches"),
            labelled_number(file->text, "\nnonvoluntary_ctxt_switches"));
    load(file, "/stat");
    usage[ENGINE_PAGE_FAULTS] = sum(number_at(stat_field(file->text, STAT_MINOR_FAULTS)),
                                    number_at(stat_field(file->text, STAT_MAJOR_FAULTS)));
    usage[ENGINE_LAST_CPU] = number_at(stat_field(file->text, STAT_PROCESSOR));
}

void usage_of_self(int64_t usage[ENGINE_USAGE_COUNT], bool migrations)
{
    struct task_file file;
    chars_put(file.directory, "/proc/thread-self");
    usage[ENGINE_CPU_MIGRATIONS] = read_migrations(&file, migrations);

    struct rusage used = {0};
    bool known = KERNEL(getrusage, RUSAGE_THREAD, &used) == 0;
    usage[ENGINE_PAGE_FAULTS] = known ? used.ru_minflt + used.ru_majflt : ENGINE_USAGE_UNKNOWN;
    usage[ENGINE_CONTEXT_SWITCHES] = known ? used.ru_nvcsw + used.ru_nivcsw : ENGINE_USAGE_UNKNOWN;

    int cpu = ENGINE_USAGE_UNKNOWN;
    KERNEL(getcpu, &cpu);
    usage[ENGINE_LAST_CPU] = cpu;
    usage[ENGINE_CPU_TIME_NS] = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

void usage_of_sibling(int64_t usage[ENGINE_USAGE_COUNT], bool migrations, int tid)
{
    struct task_file file;
    chars_put_number(chars_put(file.directory, "/proc/self/task/"), tid);
    read_task(&file, usage, migrations);
    /* The kernel's encoding of a thread's CPU clock, as pthread_getcpuclockid makes it. */
    usage[ENGINE_CPU_TIME_NS] = kernel_clock_ns((clockid_t)(~(unsigned)tid << 3 | 6));
}

int64_t usage_of_stranger(int64_t usage[ENGINE_USAGE_COUNT], bool migrations, int pid, int tid)
{
    struct task_file file;
    char *end = chars_put_number(chars_put(file.directory, "/proc/"), pid);
    chars_put_number(chars_put(end, "/task/"), tid);
    load(&file, "/schedstat");
    usage[ENGINE_CPU_TIME_NS] = number_at(file.text);
    read_task(&file, usage, migrations);
    const char *state = stat_field(file.text, STAT_STATE);
    if (!state || *state == 'Z' || *state == 'X')
        return -1;
    return number_at(stat_field(file.text, STAT_START_TIME));
}
