/* dgemm ORDER: one matrix product by OpenBLAS, and a digest of its result. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void dgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
            const int *k, const double *alpha, const double *a, const int *a_stride,
            const double *b, const int *b_stride, const double *beta, double *c,
            const int *c_stride);

int main(int argc, char **argv)
{
    int n = argc == 2 ? (int)strtol(argv[1], NULL, 10) : 0;
    size_t size = (size_t)n * n;
    double *matrices = n > 0 ? calloc(3 * size, sizeof(double)) : NULL;
    if (!matrices)
        return 2;
    for (size_t i = 0; i < 2 * size; i++)
        matrices[i] = (double)(int)(i % 251);
    dgemm_("N", "N", &n, &n, &n, &(double){0.1}, matrices, &n, matrices + size, &n, &(double){0},
           matrices + 2 * size, &n);

    uint64_t digest = 0;
    for (size_t i = 2 * size; i < 3 * size; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &matrices[i], sizeof(bits));
        digest = digest * 31 + bits;
    }
    printf("%016llx\n", (unsigned long long)digest);
    free(matrices);
    return 0;
}
