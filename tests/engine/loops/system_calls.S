/* A system call leaves the next address in rcx and the flags in r11. */
#include "loop.inc"

loop:
    mov $39, %eax /* getpid */
    stc
    syscall
1:  jnc fail
    lea 1b(%rip), %rdx
    cmp %rdx, %rcx
    jne fail
    test $1, %r11b
    jz fail
    next_iteration
