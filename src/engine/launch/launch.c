#include "engine/launch/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/launch/elf_file.h"
#include "engine/sys/chars.h"
#include "engine/sys/kernel.h"
#include "engine/sys/user.h"

/* The words that scripts put before the arguments. They are added from the back. */
struct script_words {
    const char *words[2 * LAUNCH_SCRIPT_DEPTH + 1];
    size_t count;
};

static void close_if_open(int *fd)
{
    if (*fd >= 0)
        KERNEL(close, *fd);
    *fd = -1;
}

/* Opens a file that exec would accept, or returns -1. The descriptor outlives exec. */
static int open_executable(const char *path, struct stat *status)
{
    /* Opening a device or a fifo has effects, so look first. */
    if (KERNEL(stat, path, status) != 0 || !S_ISREG(status->st_mode) ||
        KERNEL(access, path, X_OK) != 0)
        return -1;
    long fd = KERNEL(open, path, O_RDONLY);
    return fd < 0 ? -1 : (int)fd;
}

static bool is_privileged(int fd, const struct stat *status)
{
    return (status->st_mode & S_ISUID) ||
           (status->st_mode & (S_ISGID | S_IXGRP)) == (S_ISGID | S_IXGRP) ||
           KERNEL(fgetxattr, fd, "security.capability") > 0;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* Splits a "#!" line as Linux does: the interpreter, then all the rest as one argument. Returns the
 * interpreter, or NULL if the line is empty or too long to be sure of. */
static const char *split_script_line(char *line, long length, struct script_words *prefix)
{
    char *end = line;
    while (*end != '\n' && *end != '\0')
        end++;
    if (end - line >= LAUNCH_SCRIPT_LINE - 1 || (*end == '\0' && end - line < length))
        return NULL;
    while (*end == '\n' && is_blank(end[-1]))
        *--end = '\n';
    *end = '\0';

    char *interpreter = line + 2;
    while (is_blank(*interpreter))
        interpreter++;
    char *argument = interpreter;
    while (*argument != '\0' && !is_blank(*argument))
        argument++;
    while (is_blank(*argument))
        *argument++ = '\0';
    if (*argument != '\0')
        prefix->words[prefix->count++] = argument;
    prefix->words[prefix->count++] = interpreter;
    return *interpreter != '\0' ? interpreter : NULL;
}

static enum gap check_elf(int fd, const struct stat *status)
{
    struct elf_file elf;
    enum gap gap = elf_read(&elf, fd);
    if (gap != GAP_NONE)
        return gap;
    if (is_privileged(fd, status))
        return GAP_PRIVILEGED;
    if (elf_has_restartable_sequences(&elf))
        return GAP_RESTARTABLE_SEQUENCES;

    char path[PATH_MAX];
    if (!elf_interpreter(&elf, path))
        return GAP_LOAD_FAILED;
    if (path[0] == '\0')
        return GAP_NONE;
    struct stat linker_status = {0};
    int linker = open_executable(path, &linker_status);
    gap = linker < 0 || elf_read(&elf, linker) != GAP_NONE ? GAP_LOAD_FAILED : GAP_NONE;
    close_if_open(&linker);
    return gap;
}

/* Follows scripts to the program that runs them, and leaves that open. */
static enum gap open_program(struct launch *launch, const char *path, struct script_words *prefix)
{
    int *fd = &launch->handover.program_fd;
    for (int depth = 0; depth <= LAUNCH_SCRIPT_DEPTH; depth++) {
        struct stat status = {0};
        *fd = open_executable(path, &status);
        if (*fd < 0)
            return GAP_UNREADABLE;
        char *line = launch->script_lines[depth];
        memset(line, 0, sizeof(launch->script_lines[0]));
        long length = KERNEL(pread64, *fd, line, LAUNCH_SCRIPT_LINE);
        if (!chars_after(line, "#!"))
            return check_elf(*fd, &status);
        close_if_open(fd);
        if (depth == 0)
            prefix->words[prefix->count++] = launch->name;
        if (depth == LAUNCH_SCRIPT_DEPTH || !(path = split_script_line(line, length, prefix)))
            break;
        launch->program_path = path;
    }
    return GAP_LOAD_FAILED;
}

/* The name that the kernel gives the program, which is also a path to it. */
static void name_program(char *name, const struct exec_request *request)
{
    if (request->directory_fd != AT_FDCWD && request->path[0] != '/') {
        name = chars_put_number(chars_put(name, "/dev/fd/"), (uint32_t)request->directory_fd);
        if (request->path[0] != '\0')
            name = chars_put(name, "/");
    }
    chars_copy(name, PATH_MAX, request->path);
}

/* Cases in which execveat refuses a file that can be opened by its name. */
static bool kernel_refuses(const struct launch *launch, const struct exec_request *request,
                           bool is_script)
{
    struct stat status = {0};
    if ((request->flags & ~(AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW)) ||
        (request->path[0] == '\0' && !(request->flags & AT_EMPTY_PATH)))
        return true;
    if ((request->flags & AT_SYMLINK_NOFOLLOW) && request->path[0] != '\0' &&
        KERNEL(lstat, launch->name, &status) == 0 && S_ISLNK(status.st_mode))
        return true;
    return is_script && !chars_equal(launch->name, request->path) &&
           KERNEL(fcntl, request->directory_fd, F_GETFD) != 0;
}

/* The owner may be gone, and its process number given to another. */
static int open_ledger(const struct ledger *ledger)
{
    struct stat status = {0};
    if (KERNEL(stat, ledger->own_path, &status) != 0 || status.st_ino != ledger->inode)
        return -1;
    long fd = KERNEL(open, ledger->own_path, O_RDWR);
    return fd < 0 ? -1 : (int)fd;
}

static void write_handover(struct launch *launch)
{
    const struct handover *handover = &launch->handover;
    const uint32_t fields[] = {handover->ledger_fd, handover->program_fd, handover->record,
                               handover->old_image};
    char *at = chars_put(launch->variable, HANDOVER_VARIABLE);
    for (size_t i = 0; i < LENGTH_OF(fields); i++)
        at = chars_put(chars_put_number(at, fields[i]), ",");
    chars_put(at, launch->name);
}

const char *handover_parse(struct handover *handover, const char *variable)
{
    const char *at = chars_after(variable, HANDOVER_VARIABLE);
    uint32_t fields[4];
    for (size_t i = 0; i < LENGTH_OF(fields); i++) {
        if (!at)
            return NULL;
        fields[i] = chars_take_number(&at);
        at = chars_after(at, ",");
    }
    *handover = (struct handover){(int)fields[0], (int)fields[1], fields[2], fields[3]};
    return at;
}

static bool build_arrays(struct launch *launch, const struct exec_request *request,
                         const struct script_words *prefix)
{
    long arguments = user_count_pointers(request->argv);
    long variables = user_count_pointers(request->envp);
    if (arguments < 0 || variables < 0)
        return false;
    size_t size_bytes = (prefix->count + arguments + variables + 3) * sizeof(char *);
    const char **at = kernel_allocate(size_bytes);
    if (!at)
        return false;
    launch->arrays_bytes = size_bytes;

    launch->argv = at;
    for (size_t i = prefix->count; i > 0; i--)
        *at++ = prefix->words[i - 1];
    for (long i = prefix->count > 0; i < arguments; i++)
        *at++ = ((const char **)request->argv)[i];
    launch->envp = ++at;
    for (long i = 0; i < variables; i++)
        *at++ = ((const char **)request->envp)[i];
    *at = launch->variable;
    return true;
}

enum gap launch_prepare(struct launch *launch, const struct ledger *ledger,
                        const struct exec_request *request, uint32_t record, uint32_t old_image)
{
    launch->handover = (struct handover){-1, -1, record, old_image};
    launch->arrays_bytes = 0;
    name_program(launch->name, request);
    launch->program_path = request->true_path ? request->true_path : launch->name;

    struct script_words prefix = {0};
    enum gap gap = open_program(launch, launch->program_path, &prefix);
    if (gap != GAP_NONE)
        return gap;
    if (kernel_refuses(launch, request, prefix.count > 0))
        return GAP_LOAD_FAILED;
    /* After chroot or a change of user, the engine's files may be out of reach. */
    if (KERNEL(access, ledger->zydis_path, R_OK) != 0)
        return GAP_OUT_OF_REACH;
    launch->handover.ledger_fd = open_ledger(ledger);
    if (launch->handover.ledger_fd < 0)
        return GAP_OUT_OF_REACH;
    write_handover(launch);
    return build_arrays(launch, request, &prefix) ? GAP_NONE : GAP_NO_MEMORY;
}

enum gap launch_gap_of_error(int error)
{
    return error == E2BIG || error == ENOMEM ? GAP_NO_MEMORY : GAP_OUT_OF_REACH;
}

void launch_free_arrays(struct launch *launch)
{
    if (launch->arrays_bytes > 0)
        KERNEL(munmap, launch->argv, launch->arrays_bytes);
    launch->arrays_bytes = 0;
}

void launch_discard(struct launch *launch)
{
    close_if_open(&launch->handover.ledger_fd);
    close_if_open(&launch->handover.program_fd);
    launch_free_arrays(launch);
}
