/* a[i] = b[i] + s * c[i] on two threads: a program whose flops can be counted by hand. */
#include <pthread.h>
#include <stdio.h>

enum {
    THREADS = 2,
    LENGTH = 1000,
    SWEEPS = 500000,
};

static struct arrays {
    double a[LENGTH], b[LENGTH], c[LENGTH];
} arrays[THREADS];

/* The compiler cannot know this value, so it has to do the work of every sweep. */
static volatile double scale = 3;

static void *sweep(void *argument)
{
    struct arrays *own = argument;
    for (int i = 0; i < LENGTH; i++)
        own->b[i] = own->c[i] = i;
    for (int round = 0; round < SWEEPS; round++) {
        double s = scale;
        for (int i = 0; i < LENGTH; i++)
            own->a[i] = own->b[i] + s * own->c[i];
        __asm__ volatile("" : : : "memory");
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (int i = 1; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, sweep, &arrays[i]) != 0)
            return 1;
    sweep(&arrays[0]);
    for (int i = 1; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("triad: by hand, each of %d threads did 2 x %d x %d = %ld flops\n", THREADS, LENGTH,
           SWEEPS, 2L * LENGTH * SWEEPS);
    return 0;
}
