/* Passes between translated code, the engine and the kernel. switch.h has the contracts. */
#include <sys/syscall.h>

#include "engine/runtime/switch.h"
#include "engine/translate/context.h"

#define GATE_RSP GATE_REGISTER(4)

.macro symbol name
    .globl \name
    .hidden \name
\name:
.endm

/* With the gate in rax. */
.macro for_each_register action
    \action 1, rcx
    \action 2, rdx
    \action 3, rbx
    \action 4, rsp
    \action 5, rbp
    \action 6, rsi
    \action 7, rdi
    .irp number, 8, 9, 10, 11, 12, 13, 14, 15
    \action \number, r\number
    .endr
.endm

.macro save number, name
    mov %\name, GATE_REGISTER(\number)(%rax)
.endm

.macro load number, name
    mov GATE_REGISTER(\number)(%rax), %\name
.endm

/* From the array at rdx. */
.macro load_five_arguments
    mov 0(%rdx), %rdi
    mov 8(%rdx), %rsi
    mov 24(%rdx), %r10
    mov 32(%rdx), %r8
    mov 16(%rdx), %rdx
.endm

    .text

symbol switch_leave_cache
    for_each_register save
    mov GATE_STACK_TOP(%rax), %rsp
    pushfq
    popq GATE_FLAGS(%rax)
    mov %rax, %rdi
symbol switch_to_dispatch
    mov GATE_STACK_TOP(%rdi), %rsp
    /* C code needs the direction and alignment-check flags clear. */
    pushq $0
    popfq
    xor %ebp, %ebp
    call dispatch

symbol switch_enter
    cmpl $0, GATE_SIGNAL_PENDING(%rdi)
    jne switch_to_dispatch
    mov %rdi, %rax
    pushq GATE_FLAGS(%rax)
    popfq
    for_each_register load
    jmp *GATE_TRAMPOLINE(%rax)
symbol switch_enter_end

symbol switch_syscall
    mov %rdi, %r11
    mov %rsi, %rax
    mov 40(%rdx), %r9
    load_five_arguments
    cmpl $0, GATE_SIGNAL_PENDING(%r11)
    jne switch_syscall_refused
symbol switch_syscall_instruction
    syscall
    ret
symbol switch_syscall_refused
    mov $SYSCALL_NOT_MADE, %rax
    ret

symbol switch_clone
    push %rbx
    push %rbp
    mov %rdi, %rbx
    mov %rcx, %rbp
    mov %rsi, %rax
    load_five_arguments
    mov %rsp, %r9
    syscall
    test %rax, %rax
    jz 1f
    pop %rbp
    pop %rbx
    ret
1:  cmp %rsp, %r9
    je 2f
    mov %rsp, GATE_RSP(%rbx)
2:  mov GATE_STACK_TOP(%rbx), %rsp
    mov %rbx, %rdi
    call *%rbp

symbol switch_exit
    movl $1, (%rdi)
    mov %rsi, %rdi
    mov $SYS_exit, %eax
    syscall

symbol switch_signal_handler
    pushq $0
    popfq
    jmp signals_catch

symbol switch_sigreturn
    mov %rdi, %rsp
symbol switch_signal_restorer
    mov $SYS_rt_sigreturn, %eax
    syscall

    .section .note.GNU-stack, "", @progbits
