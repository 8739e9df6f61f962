/* FMA, masked moves and gathers. */
#include "loop.inc"

loop:
    vbroadcastsd one(%rip), %ymm0
    vmovapd %ymm0, %ymm1
    vfmadd231pd ones(%rip), %ymm0, %ymm1
    vfmadd213ps %xmm5, %xmm5, %xmm5
    vmovdqu first_two(%rip), %ymm2
    vmaskmovpd %ymm1, %ymm2, (%r14)
    vmaskmovpd (%r14), %ymm2, %ymm3
    vpxor %xmm4, %xmm4, %xmm4
    vpcmpeqd %ymm2, %ymm2, %ymm2
    vgatherdpd %ymm2, (%r14, %xmm4, 8), %ymm3
    vextractf128 $1, %ymm3, %xmm3
    vcvttsd2si %xmm3, %eax
    expect 2, %eax
    next_iteration

    .data
one: .double 1
ones: .double 1, 1, 1, 1
first_two: .quad -1, -1, 0, 0
