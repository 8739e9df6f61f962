/* mlockall would lock the engine's large and mostly empty memory too, and exceed an ordinary user's
 * limit. So the program's mappings are locked one by one. */
#include <fcntl.h>

#include "engine/runtime/syscalls.h"

static bool is_the_programs(uint64_t address)
{
    for (const struct thread *thread = process.threads; thread; thread = thread->next)
        if (is_within(address, thread, thread + 1))
            return false;
    /* The vsyscall page is the kernel's. */
    return (int64_t)address >= 0 && !is_within(address, process.ledger, process.ledger + 1);
}

static long lock_range(uint64_t start, uint64_t end, bool fill)
{
    if (!is_the_programs(start))
        return 0;
    /* Filling fails for memory that cannot be accessed, which mlockall overlooks. */
    long result = KERNEL(mlock2, start, end - start, MLOCK_ONFAULT);
    if (result == 0 && fill)
        KERNEL(mlock, start, end - start);
    return result;
}

/* Each line of the file starts with "START-END ", in hexadecimal. */
static long lock_listed(long fd, bool fill)
{
    uint64_t bounds[2] = {0};
    unsigned field = 0;
    char text[1024] = {0};
    long result = 0;
    for (long length; result == 0 && (length = KERNEL(read, fd, text, sizeof(text))) > 0;) {
        for (long i = 0; result == 0 && i < length; i++) {
            char c = text[i];
            if (c == '\n') {
                result = lock_range(bounds[0], bounds[1], fill);
                bounds[0] = bounds[1] = field = 0;
            } else if (c == '-' || c == ' ') {
                field++;
            } else if (field < 2) {
                bounds[field] = bounds[field] * 16 + (c <= '9' ? c - '0' : c - 'a' + 10);
            }
        }
    }
    return result;
}

long syscall_mlockall(struct syscall *call)
{
    int flags = (int)call->arguments[0];
    if (!(flags & MCL_CURRENT) || (flags & ~(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT)))
        return syscall_pass(call);
    long fd = KERNEL(open, "/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return syscall_pass(call);
    KERNEL(munlockall);
    long result = lock_listed(fd, !(flags & MCL_ONFAULT));
    KERNEL(close, fd);
    if (result != 0) {
        KERNEL(munlockall);
        return result;
    }
    return flags & MCL_FUTURE ? KERNEL(mlockall, flags & ~MCL_CURRENT) : 0;
}
