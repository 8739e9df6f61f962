/* Calls, returns and indirect jumps, which must see and keep the original addresses. */
#include "loop.inc"

loop:
    mov $5, %eax
    mov $6, %ecx
    call 1f
1:  pop %rdx
    lea 1b(%rip), %rbx
    cmp %rbx, %rdx
    jne fail
    lea drop_argument(%rip), %r9
    push %r9
    call *(%rsp) /* reads its target before it pushes */
    lea twin_a(%rip), %r10
    mov %r10, 8(%r14)
    mov $1, %r11d
    call *(%r14, %r11, 8)
    lea twin_b(%rip), %r12
    call *%r12
    lea 2f(%rip), %rdx
    push %rdx
    ret /* to where no call was */
2:  expect 8, %rax
    expect 6, %rcx
3:  loop 3b
    next_iteration

drop_argument:
    ret $8

/* The same low 16 bits: one place in the lookup table. */
twin_a:
    add $1, %eax
    ret
    .org twin_a + 65536, 0xcc
twin_b:
    add $2, %eax
    ret
