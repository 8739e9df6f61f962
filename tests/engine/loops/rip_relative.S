/* Operands relative to rip: with immediates, implicit registers and odd prefixes. */
#include "loop.inc"

loop:
    mov $11, %esi
    mov $12, %edi
    mov seven(%rip), %rax
    imul $3, seven(%rip), %rbx
    expect 21, %rbx
    cmpq $7, seven(%rip)
    jne fail
    mulq seven(%rip)
    expect 49, %rax
    add seven(%rip), %rsi
    expect 18, %rsi
    expect 12, %rdi
    .byte 0x4b, 0x8b, 0x05 /* mov seven(%rip), %rax, with REX.X and REX.B set and ignored */
    .long seven - . - 4
    expect 7, %rax
    lea seven(%rip), %rcx
    lea seven(%rip), %edx
    cmp %ecx, %edx
    jne fail
    pushq (%rcx)
    popq sink(%rip)
    movsd half(%rip), %xmm0
    addsd half(%rip), %xmm0
    cvttsd2si %xmm0, %rax
    expect 1, %rax
    lea 1f(%rip), %rax
    mov %rax, pointer(%rip)
    call *pointer(%rip)
    next_iteration
1:  ret

    .data
seven: .quad 7
half: .double 0.5
sink: .quad 0
pointer: .quad 0
