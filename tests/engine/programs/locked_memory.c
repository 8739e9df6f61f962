/* mlockall under the limit of an ordinary user, which the memory of the engine must not use up. */
#include "program.h"

#include <pthread.h>

static void *run(void *unused)
{
    work(1);
    return unused;
}

int main(void)
{
    if (getuid() == 0)
        show(setuid(65534));
    show(mlockall(MCL_CURRENT | MCL_FUTURE) == 0 ? 0 : errno);
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, 1 << 16);
    pthread_t thread;
    if (pthread_create(&thread, &small_stack, run, NULL) == 0)
        pthread_join(thread, NULL);
    return 0;
}
