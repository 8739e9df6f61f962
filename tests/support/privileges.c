#include "support/privileges.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <linux/securebits.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/check.h"
#include "support/files.h"

void as_ordinary_user(void)
{
    if (geteuid() == 0)
        must(prctl(PR_SET_SECUREBITS, SECBIT_NOROOT) == 0, "PR_SET_SECUREBITS");
}

void without_perf_event(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof filter / sizeof filter[0], filter};
    must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
             prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0,
         "seccomp");
}

bool can_open_perf_event(unsigned type, unsigned config, bool with_kernel)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = type,
        .config = config,
        .exclude_kernel = !with_kernel,
        .exclude_hv = !with_kernel,
    };
    int fd = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0);
    if (fd >= 0)
        close(fd);
    return fd >= 0;
}

void need_perf_event(bool with_kernel)
{
    if (!can_open_perf_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, with_kernel))
        skip_because("perf_event_open is refused or restricted here");
}

bool kernel_tells_thread_counts(void)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_DUMMY,
        .exclude_kernel = 1,
    };
    /* With an event that the child lacks, the kernel cannot give the child our own. */
    int guard = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0);
    if (guard < 0)
        return false;
    attributes.inherit = attributes.inherit_stat = 1;
    int fd = (int)syscall(SYS_perf_event_open, &attributes, 0, sched_getcpu(), -1, 0);
    size_t size = 2 * sysconf(_SC_PAGESIZE);
    struct perf_event_mmap_page *page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    must(page != MAP_FAILED, "mmap");
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    must(waitpid(child, NULL, 0) == child, "waitpid");
    bool tells = page->data_head > 0;
    munmap(page, size);
    close(fd);
    close(guard);
    return tells;
}
