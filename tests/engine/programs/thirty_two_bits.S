/* A 32-bit program that exits with 9. */
    .section .note.GNU-stack, "", @progbits
    .text
    .globl _start
_start:
    mov $1, %eax
    mov $9, %ebx
    int $0x80
