/* The loader's entry. The stack that the kernel made is left as it is, to become the program's. */
    .text
    .globl _start
_start:
    mov %rsp, %rdi
    lea boot_stack_top(%rip), %rsp
    xor %ebp, %ebp
    call loader_main

    .bss
    .balign 16
    .skip 65536
boot_stack_top:

    .section .note.GNU-stack, "", @progbits
