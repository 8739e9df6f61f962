/* Prints what a process inherits from whoever starts it, and then copies its input. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char **argv, char **envp)
{
    for (int i = 0; i < argc; i++)
        printf("argument %s\n", argv[i]);
    for (char **entry = envp; *entry; entry++)
        printf("environment %s\n", *entry);
    for (int fd = 0; fd < 200; fd++)
        if (fcntl(fd, F_GETFD) >= 0)
            printf("descriptor %d flags %x\n", fd, fcntl(fd, F_GETFL));

    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < 32; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        printf("signal %d blocked %d ignored %d\n", number, sigismember(&blocked, number),
               action.sa_handler == SIG_IGN);
    }

    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    printf("files %lu umask %o group %d\n", (unsigned long)files.rlim_cur, umask(0), getpgrp());
    for (int byte = getchar(); byte != EOF; byte = getchar())
        putchar(byte);
    return 0;
}
