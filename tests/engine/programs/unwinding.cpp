/* Code that reads return addresses: exceptions, backtrace, coroutines, cancellation. */
#include "program.h"

#include <execinfo.h>
#include <pthread.h>
#include <ucontext.h>

struct Guard {
    ~Guard()
    {
        work(1);
    }
};

__attribute__((noinline)) static void descend(int depth)
{
    Guard guard;
    if (depth > 0)
        descend(depth - 1);
    void *frames[64];
    throw backtrace(frames, 64);
}

static ucontext_t caller, coroutine;

static void yield_forever()
{
    for (;;) {
        work(100);
        swapcontext(&coroutine, &caller);
    }
}

static void *sleep_guarded(void *unused)
{
    Guard guard;
    pause();
    return unused;
}

int main()
{
    try {
        descend(8);
    } catch (int frames) {
        show(frames);
    }

    static char stack[1 << 16];
    getcontext(&coroutine);
    coroutine.uc_stack = {stack, 0, sizeof(stack)};
    makecontext(&coroutine, yield_forever, 0);
    for (int i = 0; i < 3; i++)
        swapcontext(&caller, &coroutine);

    pthread_t thread;
    void *result = nullptr;
    pthread_create(&thread, nullptr, sleep_guarded, nullptr);
    usleep(50000);
    pthread_cancel(thread);
    pthread_join(thread, &result);
    show(result == PTHREAD_CANCELED);
    return 0;
}
