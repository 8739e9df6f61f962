/* What a program can find out about how it was started. */
#include "program.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/stat.h>

extern const Elf64_Ehdr __ehdr_start;
extern const char _start[];

int main(int argc, char **argv)
{
    show(dup(STDOUT_FILENO));
    show(dup(STDOUT_FILENO));
    for (int i = 0; i < argc; i++)
        puts(argv[i]);
    for (char **variable = environ; *variable; variable++)
        puts(*variable);
    puts((const char *)getauxval(AT_EXECFN));
    show(getauxval(AT_ENTRY) == (uintptr_t)_start);
    show(getauxval(AT_PHDR) - (uintptr_t)&__ehdr_start);
    show(getauxval(AT_PHNUM));
    show(getauxval(AT_BASE) != 0);

    char text[4096] = "";
    prctl(PR_GET_NAME, text);
    puts(text);
    show(readlink("/proc/self/exe", text, sizeof(text) - 1));
    puts(text);
    struct stat status;
    int self = open("/proc/self/exe", O_RDONLY);
    show(self >= 0 && fstat(self, &status) == 0 ? status.st_size : -1);
    int command = open("/proc/self/cmdline", O_RDONLY);
    long length = command < 0 ? 0 : read(command, text, sizeof(text));
    fwrite(text, 1, length > 0 ? length : 0, stdout);

    for (int number = 1; number < 32; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        show((uintptr_t)action.sa_handler + action.sa_flags);
    }
    char *heap = sbrk(1 << 20);
    show(heap[(1 << 20) - 1]);
    work(1);
    return 0;
}
