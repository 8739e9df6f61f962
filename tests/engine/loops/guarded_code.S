/* Code in writable memory, whose blocks check their source with the flags live. */
#include "loop.inc"

    .section .writable_code, "awx", @progbits
loop:
    mov $0x7fffffff, %eax
    mov $9, %ecx
    add $1, %eax
    jno fail
    jc fail
    jns fail
    expect 9, %rcx
    expect 0x80000000, %eax
    next_iteration
