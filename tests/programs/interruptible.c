/* Says "ready", waits for SIGINT, and exits with 40 plus the number of those that it got. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static volatile sig_atomic_t interruptions;

static void count(int number)
{
    (void)number;
    interruptions++;
}

int main(void)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = count}, NULL);
    puts("ready");
    fflush(stdout);
    for (int waits = 0; interruptions == 0 && waits < 3000; waits++)
        usleep(10000);
    usleep(200000);
    return 40 + interruptions;
}
