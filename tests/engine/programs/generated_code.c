/* Code that is rewritten: in place, between calls of mprotect, and through an alias. */
#include "program.h"

static long write_and_run(uint8_t *writable, void *executable, int32_t value, int protection)
{
    /* maxps %xmm7, %xmm7; mov $value, %eax; ret */
    uint8_t code[] = {0x0f, 0x5f, 0xff, 0xb8, 0, 0, 0, 0, 0xc3};
    memcpy(&code[4], &value, sizeof(value));
    if (protection)
        mprotect(writable, 4096, PROT_READ | PROT_WRITE);
    memcpy(writable, code, sizeof(code));
    if (protection)
        mprotect(writable, 4096, protection);
    return ((int (*)(void))executable)();
}

int main(void)
{
    int fd = memfd_create("code", 0);
    show(ftruncate(fd, 4096));
    void *alias = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    void *shared = mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_SHARED, fd, 0);
    void *open =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *flipped = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    long sums[3] = {0};
    for (int i = 0; i < 1000; i++) {
        sums[0] += write_and_run(alias, shared, i, 0);
        sums[1] += write_and_run(flipped, flipped, i, PROT_READ | PROT_EXEC);
    }
    /* Enough to fill the code cache more than once. */
    for (int i = 0; i < 600000; i++)
        sums[2] += write_and_run(open, open, i, 0);
    printf("%ld %ld %ld\n", sums[0], sums[1], sums[2]);
    return 0;
}
