#include "engine/loader/identity.h"

#include <string.h>
#include <sys/prctl.h>

#include "engine/sys/chars.h"
#include "engine/sys/kernel.h"

static size_t auxiliary_bytes(const Elf64_auxv_t *auxv)
{
    size_t count = 1;
    while (auxv[count - 1].a_type != AT_NULL)
        count++;
    return count * sizeof(*auxv);
}

bool identity_read_stack(struct initial_stack *stack, uint64_t *start)
{
    stack->start = start;
    stack->argv = (char **)&start[1];
    stack->envp = &stack->argv[start[0] + 1];
    char **end = stack->envp;
    while (*end)
        end++;
    if (end == stack->envp)
        return false;
    stack->handover = end[-1];

    /* The NULL that ends the environment moves down a place, and the auxiliary vector with it. */
    memmove((void *)&end[-1], (const void *)end,
            sizeof(char *) + auxiliary_bytes((Elf64_auxv_t *)&end[1]));
    stack->auxv = (Elf64_auxv_t *)end;
    return true;
}

static Elf64_auxv_t *find(const struct initial_stack *stack, uint64_t type)
{
    for (Elf64_auxv_t *entry = stack->auxv; entry->a_type != AT_NULL; entry++)
        if (entry->a_type == type)
            return entry;
    return NULL;
}

uint64_t identity_auxiliary(const struct initial_stack *stack, uint64_t type)
{
    const Elf64_auxv_t *entry = find(stack, type);
    return entry ? entry->a_un.a_val : 0;
}

static void set(const struct initial_stack *stack, uint64_t type, uint64_t value)
{
    Elf64_auxv_t *entry = find(stack, type);
    if (entry)
        entry->a_un.a_val = value;
}

/* Corrects /proc/self/auxv and environ, and puts the heap of a program that has a fixed address
 * right after it, as old code that keeps pointers in 32 bits needs. It takes no privilege, but some
 * kernels lack it; the heap then stays where it is. */
static void tell_kernel(const struct initial_stack *stack, const struct image *program)
{
    uint64_t heap = program->bias == 0 ? program->end : (uint64_t)KERNEL(brk, 0);
    char *last_argument = stack->argv[stack->start[0] - 1];
    uint64_t arguments_end = (uintptr_t)last_argument + strlen(last_argument) + 1;
    struct prctl_mm_map map = {.start_code = program->start,
                               .end_code = program->end,
                               .start_data = program->end,
                               .end_data = program->end,
                               .start_brk = heap,
                               .brk = heap,
                               .start_stack = (uintptr_t)stack->start,
                               .arg_start = (uintptr_t)stack->argv[0],
                               .arg_end = arguments_end,
                               .env_start = arguments_end,
                               .env_end = (uintptr_t)stack->handover,
                               .auxv = (__u64 *)stack->auxv,
                               .auxv_size = auxiliary_bytes(stack->auxv),
                               .exe_fd = UINT32_MAX};
    KERNEL(prctl, PR_SET_MM, PR_SET_MM_MAP, &map, sizeof(map));
}

void identity_assume(const struct initial_stack *stack, const struct image *program,
                     const struct image *linker, const char *name)
{
    set(stack, AT_PHDR, image_headers(program));
    set(stack, AT_PHNUM, program->elf.header.e_phnum);
    set(stack, AT_ENTRY, program->bias + program->elf.header.e_entry);
    set(stack, AT_BASE, linker ? linker->bias : 0);
    set(stack, AT_EXECFN, (uintptr_t)name);
    KERNEL(prctl, PR_SET_NAME, chars_base_name(name));
    if (stack->start[0] > 0)
        tell_kernel(stack, program);
}
