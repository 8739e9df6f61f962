/* Scalar and packed SSE arithmetic, beside moves, logic, comparisons and conversions. */
#include "loop.inc"

loop:
    mov $2, %eax
    cvtsi2sd %eax, %xmm0
    unpcklpd %xmm0, %xmm0
    movapd %xmm0, (%r14)
    mulpd (%r14), %xmm0
    sqrtsd %xmm0, %xmm0
    addsd (%r14), %xmm0
    xorps %xmm1, %xmm1
    maxps %xmm1, %xmm1
    subss %xmm1, %xmm1
    ucomisd %xmm0, %xmm1
    jae fail
    cvttsd2si %xmm0, %eax
    expect 4, %eax
    prefetcht0 (%r14)
    nopl (%r14)
    next_iteration
