#include "engine/runtime/self_exe.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "engine/runtime/syscalls.h"
#include "engine/sys/chars.h"
#include "engine/sys/user.h"

bool self_exe_is_named(const char *path)
{
    const char *rest = chars_after(path, "/proc/");
    if (!rest)
        return false;
    if (chars_equal(rest, "self/exe") || chars_equal(rest, "thread-self/exe"))
        return true;
    uint64_t pid = chars_take_number(&rest);
    return chars_equal(rest, "/exe") && pid == (uint64_t)KERNEL(getpid);
}

static bool is_named_at(uint64_t address)
{
    char path[32];
    return user_read_string(path, address, sizeof(path)) && self_exe_is_named(path);
}

long syscall_readlink(struct syscall *call)
{
    const uint64_t *arguments = &call->arguments[call->number == SYS_readlinkat];
    int capacity = (int)arguments[2];
    if (capacity <= 0 || !is_named_at(arguments[0]))
        return syscall_pass(call);
    size_t length = strlen(process.program_path);
    if (length > (size_t)capacity)
        length = capacity;
    return user_write(arguments[1], process.program_path, length) ? (long)length : -EFAULT;
}

static bool follows_links(const struct syscall *call)
{
    switch (call->number) {
    case SYS_open:
        return !(call->arguments[1] & O_NOFOLLOW);
    case SYS_openat:
        return !(call->arguments[2] & O_NOFOLLOW);
    case SYS_statx:
        return !(call->arguments[2] & AT_SYMLINK_NOFOLLOW);
    case SYS_newfstatat:
        return !(call->arguments[3] & AT_SYMLINK_NOFOLLOW);
    default:
        return true;
    }
}

long syscall_with_path(struct syscall *call)
{
    uint64_t *path = &call->arguments[call->number != SYS_open && call->number != SYS_stat];
    if (follows_links(call) && is_named_at(*path))
        *path = (uintptr_t)process.program_path;
    return syscall_pass(call);
}
