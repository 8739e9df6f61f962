/* PROGRAM ITERATIONS THREADS MICROSECONDS
 * Runs `loop` on each thread, with no libc, so that every instruction is known. A nonzero third
 * argument starts a timer, whose handler is the only code here that divides. Arguments of equal
 * length take equal work to read. */
#include <sys/syscall.h>

#define MAX_THREADS 16
#define THREAD_BYTES 65536
#define THREAD_FLAGS 0x50f00 /* VM, FS, FILES, SIGHAND, THREAD, SYSVSEM */

    .section .note.GNU-stack, "", @progbits
    .text
    .globl _start, fail

_start:
    mov 16(%rsp), %rsi
    call read_number
    mov %rax, %r15
    mov 24(%rsp), %rsi
    call read_number
    mov %rax, %r13
    mov 32(%rsp), %rsi
    call read_number
    call start_timer

    lea areas(%rip), %r14
1:  dec %r13
    jz run
    mov $SYS_clone, %eax
    mov $THREAD_FLAGS, %edi
    lea THREAD_BYTES(%r14), %rsi
    syscall
    test %rax, %rax
    js fail
    jz run
    add $THREAD_BYTES, %r14
    jmp 1b

run:
    call loop
    mov $SYS_exit, %eax
    xor %edi, %edi
    syscall

fail:
    mov $SYS_exit_group, %eax
    mov $1, %edi
    syscall

read_number:
    xor %eax, %eax
1:  movzbl (%rsi), %ecx
    sub $'0', %ecx
    js 2f
    imul $10, %rax
    add %rcx, %rax
    inc %rsi
    jmp 1b
2:  ret

start_timer:
    push %rax /* struct itimerval */
    push $0
    push %rax
    push $0
    push $0 /* struct sigaction */
    lea restorer(%rip), %rax
    push %rax
    push $0x04000000
    lea handler(%rip), %rax
    push %rax
    mov $SYS_rt_sigaction, %eax
    mov $14, %edi
    mov %rsp, %rsi
    xor %edx, %edx
    mov $8, %r10d
    syscall
    mov $SYS_setitimer, %eax
    xor %edi, %edi
    lea 32(%rsp), %rsi
    syscall
    add $64, %rsp
    ret

/* With the restorer: 8 instructions, 1 branch, 1 load. It spoils what sigreturn must restore. */
handler:
    mov $1, %ecx
    xor %edx, %edx
    div %ecx
    pcmpeqd %xmm0, %xmm0
    std
    ret
restorer:
    mov $SYS_rt_sigreturn, %eax
    syscall

    .bss
    .balign 4096
areas:
    .skip MAX_THREADS * THREAD_BYTES
