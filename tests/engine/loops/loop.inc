/* Each file here defines `loop`, which harness.S calls on every thread with the number of
 * iterations in r15 and 4096 aligned bytes of its own at r14. It may change every other register,
 * and jumps to `fail` if it computes anything wrong. */
    .section .note.GNU-stack, "", @progbits
    .text
    .globl loop

.macro next_iteration
    dec %r15
    jnz loop
    ret
.endm

.macro expect value, operand
    cmp $\value, \operand
    jne fail
.endm
