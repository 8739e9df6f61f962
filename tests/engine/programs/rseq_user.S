/* The section by which a library says that it has restartable sequences. */
    .section .note.GNU-stack, "", @progbits
    .section __rseq_cs, "aw"
    .skip 32
