/* Handlers that read and repair the state at a fault. A block counts only as far as it got. */
#include "program.h"

#include <setjmp.h>
#include <ucontext.h>

extern const char bad_load[], after_load[], bad_opcode[], bad_division[], after_trap[];
static char *page;
static sigjmp_buf escape;

static void skip_load(int number, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    show(number + info->si_code * 100 + (long)info->si_addr * 10000);
    show(registers[REG_RIP] == (greg_t)bad_load);
    show(registers[REG_RDX] + registers[REG_TRAPNO] * 100 + (registers[REG_EFL] & 1) * 10000);
    registers[REG_RIP] = (greg_t)after_load;
    registers[REG_RAX] = 42;
    ((ucontext_t *)context)->uc_mcontext.fpregs->_xmm[3].element[0] = 43;
}

static void unprotect(int number, siginfo_t *info, void *context)
{
    show(number + ((char *)info->si_addr - page) * 100);
    show(((ucontext_t *)context)->uc_mcontext.gregs[REG_RCX] > 0);
    mprotect(page, 8192, PROT_READ | PROT_WRITE);
}

static void jump_out(int number, siginfo_t *info, void *context)
{
    const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const char *pc = (const char *)registers[REG_RIP];
    show(number + info->si_code * 100 + registers[REG_TRAPNO] * 100000);
    show(info->si_addr == pc);
    show((pc == bad_opcode) + 2 * (pc == bad_division) + 4 * (pc == after_trap) + 8 * (pc == page));
    siglongjmp(escape, 1);
}

int main(void)
{
    long rax = 0, xmm3 = 0;
    handle(SIGSEGV, skip_load, 0);
    __asm__ volatile(ONE_UNIT "mov $7, %%edx; stc; bad_load: mov 16, %%rax\n" ONE_UNIT ONE_UNIT
                              "after_load: movd %%xmm3, %k1\n" ONE_UNIT
                     : "=a"(rax), "=b"(xmm3)::"rdx", "xmm3", "xmm7", "memory");
    show(rax * 100 + xmm3);

    page = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(page + 4096, 4096, PROT_NONE);
    handle(SIGSEGV, unprotect, 0);
    char *at = page;
    long left = 4097;
    __asm__ volatile(ONE_UNIT "rep stosb\n" ONE_UNIT : "+D"(at), "+c"(left) : "a"(0xc3) : "memory");
    show(at - page + page[4096]);

    for (int number = SIGILL; number <= SIGSEGV; number++)
        handle(number, jump_out, 0);
    if (!sigsetjmp(escape, 1))
        __asm__ volatile(ONE_UNIT "bad_opcode: ud2\n" ONE_UNIT ::: "memory");
    if (!sigsetjmp(escape, 1))
        __asm__ volatile(ONE_UNIT "bad_division: div %0\n" ONE_UNIT ::"c"(0) : "rax", "rdx");
    if (!sigsetjmp(escape, 1))
        __asm__ volatile(ONE_UNIT "int3; after_trap:\n" ONE_UNIT ::: "memory");
    if (!sigsetjmp(escape, 1))
        ((void (*)(void))page)();
    munmap(page, 8192);
    if (!sigsetjmp(escape, 1))
        ((void (*)(void))page)();
    return 0;
}
