/* Data in the 128 bytes under the stack pointer, which no counter or signal may touch. */
#include "loop.inc"

loop:
    .irp offset, 8, 16, 24, 128
    mov %r15, -\offset(%rsp)
    .endr
    lea 1f(%rip), %rax
    jmp *%rax
1:  .irp offset, 8, 16, 24, 128
    cmp %r15, -\offset(%rsp)
    jne fail
    .endr
    mov %rsp, %rbx /* and a stack pointer that is not a stack's top */
    lea -4096(%rsp), %rsp
    jne fail
    mov %rbx, %rsp
    next_iteration
