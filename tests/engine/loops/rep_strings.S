/* A repeated instruction counts once, with the bytes of the elements that it reached. */
#include "loop.inc"

loop:
    mov %r14, %rdi
    mov $3, %eax
    mov $1000, %ecx
    rep stosb
    mov %r14, %rsi
    lea 2048(%r14), %rdi
    mov $125, %ecx
    rep movsq
    rep movsq /* rcx is 0 */
    movb $4, 2048 + 9(%r14)
    mov %r14, %rsi
    lea 2048(%r14), %rdi
    mov $1000, %ecx
    repe cmpsb /* stops after 10 */
    jae fail
    expect 990, %rcx
    std
    lea 2048 + 28(%r14), %rdi
    mov $4, %eax
    repne scasb /* backwards, stops after 20 */
    cld
    jne fail
    expect 970, %rcx
    next_iteration
