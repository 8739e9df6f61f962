/* workers THREADS PAGES [SLEEPS [SPIN_MS]]: beside the main thread, thread n (from 1) touches n
 * times PAGES fresh pages, sleeps n times SLEEPS times, and uses n times SPIN_MS of CPU time. */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static long pages, sleeps, spin_ms;

static long cpu_ms(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

static void *work(void *argument)
{
    long n = (long)(intptr_t)argument, page = sysconf(_SC_PAGESIZE);
    size_t size = (n * pages + 1) * page;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        abort();
    madvise(memory, size, MADV_NOHUGEPAGE);
    for (long i = 0; i < n * pages; i++)
        memory[i * page] = 1;
    munmap(memory, size);
    for (long i = 0; i < n * sleeps; i++)
        usleep(1000);
    while (cpu_ms() < n * spin_ms)
        continue;
    return NULL;
}

int main(int argc, char **argv)
{
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    pages = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    sleeps = argc > 3 ? strtol(argv[3], NULL, 10) : 0;
    spin_ms = argc > 4 ? strtol(argv[4], NULL, 10) : 0;
    pthread_t *threads = calloc(count + 1, sizeof *threads);
    for (intptr_t n = 1; n <= count; n++)
        if (!threads || pthread_create(&threads[n], NULL, work, (void *)n) != 0)
            abort();
    for (long n = 1; n <= count; n++)
        pthread_join(threads[n], NULL);
    free((void *)threads);
    return 0;
}
