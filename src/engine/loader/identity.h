/* Makes what the kernel set up for the loader describe the program. */
#ifndef RIDGE_ENGINE_LOADER_IDENTITY_H
#define RIDGE_ENGINE_LOADER_IDENTITY_H

#include "engine/loader/image.h"

/* The stack at a program's first instruction. */
struct initial_stack {
    uint64_t *start;
    char **argv;
    char **envp;
    Elf64_auxv_t *auxv;
    /* The handover variable. */
    char *handover;
};

/* Finds the parts of the stack, and takes the last variable out of the environment. */
bool identity_read_stack(struct initial_stack *stack, uint64_t *start);

uint64_t identity_auxiliary(const struct initial_stack *stack, uint64_t type);

/* linker is NULL for a static program. */
void identity_assume(const struct initial_stack *stack, const struct image *program,
                     const struct image *linker, const char *name);

#endif
