/* The kernel tests each page for us. Catching faults would not do, as the program may have SIGSEGV
 * blocked, and containers often forbid process_vm_readv. */
#include "engine/sys/user.h"

#include <errno.h>
#include <string.h>

#include "engine/sys/kernel.h"

static bool page_is_readable(uint64_t address)
{
    /* rt_sigprocmask reads its set before it rejects an unknown operation. */
    return address >= PAGE_BYTES &&
           KERNEL(rt_sigprocmask, -1, page_down(address), 0, sizeof(uint64_t)) != -EFAULT;
}

bool user_is_readable(uint64_t address, size_t size_bytes)
{
    if (address + size_bytes < address)
        return false;
    for (uint64_t page = page_down(address); page < address + size_bytes; page += PAGE_BYTES)
        if (!page_is_readable(page))
            return false;
    return true;
}

bool user_read(void *to, uint64_t from, size_t size_bytes)
{
    if (!user_is_readable(from, size_bytes))
        return false;
    memcpy(to, (const void *)from, size_bytes);
    return true;
}

static bool claim_word(uint64_t address)
{
    return KERNEL(rt_sigpending, address, sizeof(uint64_t)) == 0;
}

bool user_claim(uint64_t address, size_t size_bytes)
{
    for (size_t offset = 0; offset + sizeof(uint64_t) < size_bytes; offset += PAGE_BYTES)
        if (!claim_word(address + offset))
            return false;
    return claim_word(address + size_bytes - sizeof(uint64_t));
}

bool user_write(uint64_t to, const void *from, size_t size_bytes)
{
    /* With a length below 8, rt_sigpending writes only that much. */
    if (size_bytes < sizeof(uint64_t) ? KERNEL(rt_sigpending, to, size_bytes) != 0
                                      : !user_claim(to, size_bytes))
        return false;
    memcpy((void *)to, from, size_bytes);
    return true;
}

bool user_read_string(char *to, uint64_t from, size_t capacity)
{
    for (size_t i = 0; i < capacity; i++) {
        if ((i == 0 || (from + i) % PAGE_BYTES == 0) && !page_is_readable(from + i))
            return false;
        to[i] = ((const char *)from)[i];
        if (to[i] == '\0')
            return true;
    }
    return false;
}

long user_count_pointers(uint64_t array)
{
    if (array == 0)
        return 0;
    uint64_t checked_end = 0;
    for (long count = 0;; count++) {
        uint64_t entry = array + count * sizeof(uint64_t);
        if (entry + sizeof(uint64_t) > checked_end) {
            if (!user_is_readable(entry, sizeof(uint64_t)))
                return -1;
            checked_end = page_up(entry + sizeof(uint64_t));
        }
        if (*(const uint64_t *)entry == 0)
            return count;
    }
}
