/* Code that reads return addresses: exceptions, backtrace, coroutines, cancellation. */
#include "program.h"

#include <execinfo.h>
#include <pthread.h>
#include <ucontext.h>

namespace
{

struct Guard {
    ~Guard()
    {
        work(1);
    }
};

__attribute__((noinline)) void descend(int depth)
{
    const Guard guard;
    if (depth > 0)
        descend(depth - 1);
    void *frames[64];
    throw backtrace(frames, 64);
}

ucontext_t caller, coroutine;

void yield_forever()
{
    for (;;) {
        work(100);
        swapcontext(&coroutine, &caller);
    }
}

void *sleep_guarded(void *unused)
{
    const Guard guard;
    pause();
    return unused;
}

} // namespace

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
