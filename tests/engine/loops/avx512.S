/* Masks, broadcasts, gathers and scatters, in the registers that only AVX-512 has. */
#include "loop.inc"

loop:
    mov $0x0f, %eax
    kmovw %eax, %k1
    vbroadcastsd one(%rip), %zmm16
    vmovapd %zmm16, %zmm31
    vfmadd231pd one(%rip){1to8}, %zmm16, %zmm31{%k1}
    vaddps %zmm5, %zmm5, %zmm5{%k1}{z}
    vmovupd %zmm31, (%r14){%k1}
    vpxord %zmm4, %zmm4, %zmm4
    kxnorw %k0, %k0, %k2
    vgatherqpd (%r14, %zmm4, 8), %zmm17{%k2}
    kxnorw %k0, %k0, %k2
    vscatterqpd %zmm17, 64(%r14, %zmm4, 8){%k2}
    vcvttsd2si 64(%r14), %eax
    expect 2, %eax
    kmovw %k1, %eax
    expect 0x0f, %eax
    next_iteration

    .data
one: .double 1
