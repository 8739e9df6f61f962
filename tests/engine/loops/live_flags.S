/* Flags that are set in one block and read in later ones, across every kind of block end. */
#include "loop.inc"

loop:
    mov $0x7fffffff, %eax
    add $1, %eax /* OF, SF, AF and PF set; CF and ZF clear */
    jc fail
    jz fail
    lea 1f(%rip), %rdx
    jmp *%rdx
1:  jno fail
    call 3f
    jns fail
    jnp fail
    stc
    jnc fail
    inc %eax /* sets all but the carry */
    jnc fail
    mov $0, %ecx
    jrcxz 2f
    jmp fail
2:  shl %cl, %eax /* by zero: sets nothing */
    jnc fail
    next_iteration
3:  ret
